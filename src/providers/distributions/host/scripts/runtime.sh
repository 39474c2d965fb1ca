# shellcheck shell=sh disable=SC2154
# Installs the container runtime from its releases. Given: runtime (their versions, as JSON), routed.
staged=$state/staged-runtime

unpack() { # PART SHA256 URL
  download "$2" "$3"
  case $1 in
    containerd) tar -C "$staged/usr/local" -oxzf "$downloads/$2" bin/containerd bin/containerd-shim-runc-v2 bin/ctr ;;
    runc) cp "$downloads/$2" "$staged/usr/local/sbin/runc" ;;
    *) tar -C "$staged/opt/cni/bin" --exclude LICENSE --exclude '*.md' -oxzf "$downloads/$2" ;;
  esac || { echo "cannot unpack $3" && exit 1; }
  rm "$downloads/$2"
}

# Given: runtime_files (calls `unpack`).
stage_runtime() {
  [ "$(cat "$staged/versions" 2>/dev/null)" != "$runtime" ] || return 0
  rm -rf "$staged"
  mkdir -p "$staged/usr/local/sbin" "$staged/opt/cni/bin"
  runtime_files
  for program in bin/containerd sbin/runc; do
    chmod 755 "$staged/usr/local/$program"
    said=$("$staged/usr/local/$program" --version 2>&1) || refuse "its new ${program#*/} does not run there: $said"
  done
}

runtime_paths() {
  find "$staged" -mindepth 2 -type f -printf '/%P\n'
}

# Other pod networks bring plugins of the same names, so ours are watched only where the network is ours.
place_runtime() {
  [ -e /var/lib/containerd ] || note made-containerd-data ""
  for path in $(runtime_paths); do place "$staged$path" "$path"; done
  set -- /usr/local/bin/containerd /usr/local/bin/containerd-shim-runc-v2 /usr/local/bin/ctr /usr/local/sbin/runc
  [ -z "$routed" ] || for plugin in bridge host-local loopback portmap; do set -- "$@" "/opt/cni/bin/$plugin"; done
  note runtime "$runtime
$(stat -c '%s,%Y,%a %n' "$@")"
  echo "installed $runtime"
}
