# shellcheck shell=sh disable=SC2154
# Only what writes settings needs these.
# Given: config (for a controller), with_flags, ticket, spent_ticket, audit_directory, api_user.
token_file=/etc/k0s/k0stoken

place_program() { # FILE
  place "$1" "$program"
}

check_settings() { # PROGRAM
  [ -n "$config" ] || return 0
  put "$run/k0s.yaml" 600 "$config"
  said=$("$1" config validate --config "$run/k0s.yaml" 2>&1) && accepted=yes || accepted=
  rm "$run/k0s.yaml"
  [ -n "$accepted" ] || refuse "k0s refuses spec.config: $(echo "$said" | tr '\n' ' ')"
}

install_service() { # FLAG...
  for word; do
    shift
    # k0s would leave these for systemd to expand.
    ! has_systemd || word=$(printf %s "$word" | sed 's/%/%%/g')
    set -- "$@" "$word"
  done
  said=$("$program" install "${service#k0s}" --force "$@" 2>&1) ||
    refuse "k0s refuses its flags: $(echo "$said" | grep -i error | tail -n 1)"
  # The API server runs as a user that `install` has just made, or else as root.
  [ -z "$audit_directory" ] || { mkdir -p "$audit_directory" && { chown "$api_user" "$audit_directory" 2>/dev/null || true; }; }
}

put_token() { # KUBECONFIG
  put "$token_file" 600 "$(printf %s "$1" | gzip | base64 | tr -d '\n')"
}

write_settings() {
  [ -z "$config" ] || put /etc/k0s/k0s.yaml 600 "$config"
}

# Without a ticket, it founds the cluster.
admit() {
  [ -z "$ticket" ] || put_token "$ticket"
  with_flags install_service ${ticket:+"--token-file=$token_file"}
}

# A controller with neither data nor a token would found another cluster. With this one, it fails to join.
settle() {
  put_token "$spent_ticket"
  with_flags install_service "--token-file=$token_file"
}

take_over() {
  :
}

settings_files() {
  echo /etc/k0s/k0s.yaml
}

# k0s reissues them at each start.
discard_certificates() {
  :
}

save_lone_snapshot() { # FILE
  "$program" backup --data-dir "$data" --save-path - 2>"$run/backup.log" | tar -xzO kine-state-backup.db >"$1" ||
    { tail -n 1 "$run/backup.log" && exit 1; }
}

# k0s takes the peer address from the archive, so this host's own config goes in with the snapshot.
load_snapshot() { # FILE
  mkdir -p "$1.parts"
  cp /etc/k0s/k0s.yaml "$1.parts"
  if has_lone_datastore; then ln -f "$1" "$1.parts/kine-state-backup.db"; else ln -f "$1" "$1.parts/etcd-snapshot.db"; fi
  (cd "$1.parts" && tar -czf "$1.tar.gz" -- *)
  "$program" restore "$1.tar.gz" --data-dir "$data" --config-out "$1.yaml"
}

after_restore() {
  :
}

# Its bundles and its image store outlast a restore.
remove_node() {
  empty_directory "$(installed_flag kubelet-root-dir "$data/kubelet")"
  unmount_below "$data"
  [ ! -d "$data" ] || find "$data/" -mindepth 1 -maxdepth 1 ! -name images ! -name containerd -exec rm -rf {} +
  # What is left for it are its users and its service.
  [ ! -x "$program" ] || timeout 120 "$program" reset --data-dir "$run/no-data" >/dev/null 2>&1 || true
  rm -f /etc/k0s/k0s.yaml "$token_file" /etc/k0s/containerd.toml
}

remove_remains() {
  empty_directory "$data"
  rmdir /etc/k0s/containerd.d /etc/k0s "$data" 2>/dev/null || true
}
