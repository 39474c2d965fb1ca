# shellcheck shell=sh disable=SC2154
# Only what writes settings needs more than the first of these, and only k3s the last two.
# Given: distribution, config, node_address, ticket, spent_ticket, systemd_unit, openrc_script.
ticket_file=$settings/config.yaml.d/zz-kubewright.yaml

place_program() { # FILE
  [ "$distribution" = rke2 ] || { place "$1" "$program" && return; }
  [ "$program" != /usr/bin/rke2 ] || refuse "its RKE2 is a package: upgrade that, and set spec.version to match"
  rm -rf "$state/unpacked"
  mkdir "$state/unpacked"
  tar -C "$state/unpacked" -xzf "$1"
  [ -f "$state/unpacked/bin/rke2" ] || refuse "the release's archive has no bin/rke2"
  prefix=${program%/bin/rke2}
  (cd "$state/unpacked" && find . -type f) | while read -r file; do
    target=$prefix/${file#./}
    case $file in
      *.service)
        # systemd looks below no other prefix.
        [ "$prefix" = /usr/local ] || target=/etc/systemd/system/${file##*/}
        manage "$target"
        put "$target" 644 "$(sed "s|/usr/local|$prefix|" "$state/unpacked/$file")"
        ! command -v restorecon >/dev/null || restorecon "$target"
        ;;
      ./bin/*) place "$state/unpacked/$file" "$target" ;;
      *.env) [ -e "$target" ] || { manage "$target" && put "$target" 644 "$(cat "$state/unpacked/$file")"; } ;;
      *) manage "$target" && put "$target" 644 "$(cat "$state/unpacked/$file")" ;;
    esac
  done
  rm -rf "$state/unpacked"
  reload_units
}

own_link() {
  ip -o address show to "$node_address" | awk '{ print $2; exit }'
}

# For dual-stack: a lasting address of the other family, on the same link if there is one.
second_address() {
  case $node_address in *:*) set -- -4 ;; *) set -- -6 ;; esac
  { ip -o "$1" address show dev "$(own_link)" scope global && ip -o "$1" address show scope global; } |
    awk '!/ (temporary|deprecated|secondary)/ && $2 !~ /^(cni|flannel|kube|cilium|vxlan|docker|nodelocal)/ { sub(/[/].*/, "", $4); print $4; exit }'
}

# Neither has a command for this.
check_settings() { # PROGRAM
  case $config in *,@SECOND_ADDRESS@*)
    [ -n "$(second_address)" ] || refuse "it needs an address of each family, for dual-stack" ;;
  esac
}

write_settings() {
  put "$settings/config.yaml" 600 "$(printf %s "$config" |
    sed "/^  \"flannel-iface\"/s|@LINK@|$(own_link)|; /^  \"node-ip\"/s|@SECOND_ADDRESS@|$(second_address)|")
"
  [ "$distribution" = k3s ] || return 0
  if has_systemd; then set -- 644 "$systemd_unit"; else set -- 755 "$openrc_script"; fi
  put "$(unit_of "$service")" "$1" "$(printf %s "$2" | sed "s|@PROGRAM@|$program|")"
}

# An agent that shows a certificate is judged by that, and turned away if its Node is gone.
admit() {
  [ "$service" = "$controller_service" ] || rm -f "$data/agent/client-kubelet.crt" "$data/agent/client-kubelet.key"
  put "$ticket_file" 600 "$ticket"
}

# A server without data would found another cluster, or join again after its removal. Now it can do neither.
settle() {
  [ -z "$spent_ticket" ] || put "$ticket_file" 600 "$spent_ticket"
}

# What these said is in the spec now.
take_over() {
  for path in "$settings"/config.yaml.d/*.yaml "$settings"/config.yaml.d/*.yml; do
    [ ! -f "$path" ] || [ "$path" = "$ticket_file" ] || grep -qsxF -- "$path" "$state/managed" || mv "$path" "$path.imported"
  done
}

settings_files() {
  echo "$settings/config.yaml"
}

# An agent gets new ones at each start.
discard_certificates() {
  [ ! -e "$controller_sign" ] || "$program" certificate rotate --data-dir "$data"
}

save_lone_snapshot() {
  refuse "its state is in SQLite: move that to etcd with cluster-init"
}

# Given: from_bucket (if the config would have the snapshot looked for in S3).
load_snapshot() { # FILE
  "$program" server --cluster-reset "--cluster-reset-restore-path=$1" ${from_bucket:+--etcd-s3=false} >"$run/reset.log" 2>&1 9>&- ||
    { tail -n 20 "$run/reset.log" && exit 1; }
}

# The snapshot may know another password for this node's name. Given: node.
after_restore() {
  ask_api "/api/v1/namespaces/kube-system/secrets/$node.node-password.$distribution" -X DELETE >/dev/null || true
}

# Volumes in `storage` are the users' data. Their own settings, images and manifests outlast a restore, and so do the
# snapshots and the unpacked programs.
remove_node() {
  empty_directory /var/lib/kubelet
  unmount_below "$data/agent"
  [ ! -e "$state/adopted" ] || [ -e "$state/sealed" ] || take_over
  rm -f "$settings/config.yaml" "$ticket_file" "$settings/$distribution.yaml"
  for path in "$data"/agent/* "$data"/agent/etc/*; do
    case ${path##*/} in etc | images | containerd) ;; *) rm -rf "$path" ;; esac
  done
  for path in "$data"/server/* "$data"/server/db/*; do
    case ${path##*/} in db | snapshots | manifests) ;; *) rm -rf "$path" ;; esac
  done
}

remove_remains() {
  rm -rf "$data/server" "$data/agent" "$data/data" "${data:?}/bin" /etc/rancher/node "$settings"/config.yaml.d/*.imported
  rmdir "$settings/config.yaml.d" "$data/storage" "$data" "$settings" /var/lib/rancher /etc/rancher 2>/dev/null || true
}
