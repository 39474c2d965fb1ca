# shellcheck shell=sh disable=SC2154
# Given: version.
path_of() { # NAME
  # On an imported host, the unit of a packaged kubelet names this one.
  if [ "$1" = kubelet ] && [ -x /usr/bin/kubelet ] && [ ! -e "$bin/kubelet" ]; then
    echo /usr/bin/kubelet
  else
    echo "$bin/$1"
  fi
}

place() { # NAME FILE
  target=$(path_of "$1")
  manage "$target"
  mkdir -p "${target%/*}"
  ln -f "$2" "${target%/*}/.$1" 2>/dev/null || cp -f "$2" "${target%/*}/.$1"
  chmod 755 "${target%/*}/.$1"
  # Renaming one link of a file onto another does nothing.
  mv -f "${target%/*}/.$1" "$target" 2>/dev/null || { cmp -s "$2" "$target" && rm -f "${target%/*}/.$1"; }
  ! command -v restorecon >/dev/null || restorecon "$target"
}

# Lets the probe tell the version without running the program.
note_version() { # NAME
  note "programs/$1" "$(stat -c '%s %Y' "$(path_of "$1")") $version"
  echo "installed $1 $version"
}
