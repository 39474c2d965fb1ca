# shellcheck shell=sh disable=SC2154
# Takes a controller's settings into the cluster. Given: config, scratch_config, addons, moves.

# kubeadm writes the manifests anew from its settings, and would drop whatever was added to them by hand.
check_hand_edits() {
  flags() { sed -n 's/^[[:space:]]*- \(--[a-z0-9-]*\).*/\1/p' | grep -v -e ^--initial-cluster -e ^--experimental | sort -u; }
  export KUBEADM_INIT_DRYRUN_DIR="$run/rendered"
  kubeadm init phase control-plane all --config "$run/kubeadm.yaml" --dry-run >/dev/null
  kubeadm init phase etcd local --config "$run/kubeadm.yaml" --dry-run >/dev/null
  unset KUBEADM_INIT_DRYRUN_DIR
  find "$run/rendered" -name '*.yaml' -exec cat {} + | flags >"$run/flags"
  rm -rf "$run/rendered"
  cd /etc/kubernetes/manifests || exit
  [ "$(grep -c -e '--data-dir=/var/lib/etcd$' -e ' path: /var/lib/etcd$' etcd.yaml)" = 2 ] ||
    refuse "its etcd keeps its data elsewhere than in /var/lib/etcd, where kubeadm would look"
  lost=$(cat etcd.yaml kube-apiserver.yaml kube-controller-manager.yaml kube-scheduler.yaml | flags |
    comm -23 - "$run/flags" | xargs)
  cd /
  [ -z "$lost" ] || refuse "its manifests have flags that spec.config lacks, and would lose them: $lost"
}

# The server takes up the new certificate by itself.
renew_server_certificate() {
  rm -rf "$state/pki"
  mkdir "$state/pki"
  cp /etc/kubernetes/pki/ca.crt /etc/kubernetes/pki/ca.key "$state/pki"
  put "$state/pki/kubeadm.yaml" 600 "$scratch_config"
  kubeadm init phase certs apiserver --config "$state/pki/kubeadm.yaml"
  for name in apiserver.key apiserver.crt; do cp -p "$state/pki/$name" "/etc/kubernetes/pki/.$name"; done
  sync /etc/kubernetes/pki/.apiserver.*
  for name in apiserver.key apiserver.crt; do mv "/etc/kubernetes/pki/.$name" "/etc/kubernetes/pki/$name"; done
  sync /etc/kubernetes/pki
  rm -rf "$state/pki"
}

# As a patch that puts it back.
keep_object() { # KIND NAME FIELD
  [ -z "$moves" ] && [ ! -e "$previous/objects/$1.$2" ] || return 0
  value=$(in_cluster get "$1" "$2" --ignore-not-found -o "jsonpath={.$(echo "$3" | tr / .)}")
  [ -z "$value" ] || put "$previous/objects/$1.$2" 600 "[{\"op\": \"add\", \"path\": \"/$3\", \"value\": $value}]"
}

# The API may be on its way back.
unpublish() {
  for path in "$previous"/objects/*; do
    name=${path##*/} tries=0
    [ ! -e "$path" ] || until in_cluster patch "${name%.*}" "${name#*.}" --type json --patch-file "$path" >/dev/null 2>&1; do
      [ $((tries += 1)) -lt 60 ] && sleep 1 || return
    done
  done
}

# Its first new pod shows whether it takes its settings. Prints why not.
await_proxy() {
  [ -n "${proxy:-}" ] || return 0
  row='{.metadata.name} {.status.containerStatuses[0].restartCount} {.status.containerStatuses[0].ready}' seen=0 said=''
  for _ in $(seq 60); do
    generation=$(in_cluster get "$proxy" -o 'jsonpath={.metadata.annotations.deprecated\.daemonset\.template\.generation}') &&
      pods=$(in_cluster get pods -l "k8s-app=kube-proxy,pod-template-generation=$generation" -o "jsonpath={range .items[*]}$row{'\n'}{end}") ||
      pods=
    pod=$(echo "$pods" | awk '$2 > 0 { print $1; exit }')
    # Between two starts, neither log may be there.
    [ -z "$pod" ] || said=$({ in_cluster logs "$pod" --previous || true; in_cluster logs "$pod" || true; } 2>/dev/null | last_error)
    [ -z "$said" ] || break
    case $pods in *true*) [ -n "$pod" ] || [ $((seen += 1)) -lt 5 ] || return 0 ;; esac
    sleep 1
  done
  [ -z "$pod" ] || { echo "kube-proxy does not start: ${said:-its log names no cause}" && return 1; }
}

# From here on, the next attempt publishes too, even if the spec has gone back to what this node had.
publish() {
  for name in kubeadm-config kubelet-config; do keep_object configmap $name data; done
  : >"$state/publishing"
  [ -z "$addons" ] || : >"$state/publishing-addons"
  kubeadm init phase upload-config all --config "$run/kubeadm.yaml"
  renew_server_certificate
  [ -e "$state/publishing-addons" ] || return 0
  proxy=$(in_cluster get daemonset kube-proxy --ignore-not-found -o name)
  [ -n "$proxy" ] || return 0
  keep_object configmap kube-proxy data
  keep_object daemonset kube-proxy spec/template
  kubeadm init phase addon kube-proxy --config "$run/kubeadm.yaml"
  in_cluster rollout restart "$proxy"
}

# kubeadm would put back an add-on that its owner has removed, and undo their changes to one that it need not touch.
phases_to_skip() {
  [ -n "$config" ] && kubeadm upgrade node --help | grep -q '^addon' || return 0
  [ -n "$moves" ] || [ -e "$state/publishing-addons" ] || { printf addon && return; }
  found=$(in_cluster get daemonset/kube-proxy deployment/coredns --ignore-not-found -o name) || exit
  for addon in kube-proxy coredns; do
    case $found in */"$addon"*) ;; *) echo "addon/$addon" ;; esac
  done | paste -sd,
}
