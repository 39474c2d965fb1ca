# shellcheck shell=sh disable=SC2154
# Given: version, and artifacts, which calls these two.
program() { # NAME SHA256 URL
  manage "$bin/$1"
  if [ ! -x "$bin/$1" ] || ! has_sum "$bin/$1" "$2"; then
    download "$2" "$3"
    mkdir -p "$bin"
    mv -f "$downloads/$2" "$bin/.$1"
    chmod 755 "$bin/.$1"
    mv -f "$bin/.$1" "$bin/$1"
    ! command -v restorecon >/dev/null || restorecon "$bin/$1"
    [ "$1" != kubelet ] || systemctl try-restart kubelet
  fi
  # Lets the probe tell the version without running the program.
  put "$state/programs/$1" 600 "$(stat -c '%s %Y' "$bin/$1") $version
"
  echo "installed $1 $version"
}

image() { # NAME SHA256 URL
  download "$2" "$3"
  ctr -n k8s.io images import "$downloads/$2" >/dev/null
  rm "$downloads/$2"
  echo "imported $1"
}

artifacts
rm -rf "$downloads"
put "$state/release" 600 "$version
"
