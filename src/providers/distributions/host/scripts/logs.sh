# shellcheck shell=sh disable=SC2154
# Prints a name and base64 text on each line, and writes nothing. Its arguments are the components.
# Given: distribution, lines, bytes.

# With the container before the last, which may be the one that failed.
pod_log() { # CONTAINER
  find /var/log/pods -path "/var/log/pods/kube-system_*/$1/*.log" -exec ls -tr {} + 2>/dev/null | tail -n 2 |
    while read -r path; do tail -n "$lines" "$path"; done | cut -d ' ' -f 1,4-
}

service_log() { # SERVICE LINES
  if has_systemd; then
    journalctl -q -o short-iso -n "$2" -u "$1"
  else
    [ "$1" != "${service:-}" ] || tail -n "$2" /var/log/k0s.log /var/log/k0s.err -q
    tail -n "$2" "/var/log/$1.log"
  fi 2>/dev/null
}

component_log() { # COMPONENT
  case $distribution,$1 in
    *,kubewright-network | kubeadm,kubelet | kubeadm,containerd) service_log "$1" "$lines" ;;
    "$1,$1" | k3s,kubelet) service_log "$service" "$lines" ;;
    k3s,containerd | rke2,containerd) tail -n "$lines" "$data/agent/containerd/containerd.log" ;;
    rke2,kubelet) tail -n "$lines" "$data/agent/logs/kubelet.log" ;;
    k0s,kube-proxy | k0s,coredns) pod_log "$1" ;;
    # k0s marks each line with the program that printed it.
    k0s,*) service_log "$service" 50000 | grep -F "component=$1" ;;
    *) pod_log "$1" ;;
  esac 2>/dev/null
}

for component; do
  echo "$component $(component_log "$component" | tail -n "$lines" | tail -c "$bytes" | base64 | tr -d '\n')"
done
echo end
