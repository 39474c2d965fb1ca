# shellcheck shell=sh disable=SC2154
# Prints a host's facts, one to a line. It writes nothing, except the epoch if `fence` gives one.
# Given: cluster, fence, and the managed files as arguments.

# First: once the epoch is raised and no step is running, no older step can start.
[ -z "$fence" ] || raise_epoch "$fence"
[ ! -e "$run/step.lock" ] || flock -ns 7 7<"$run/step.lock" || echo busy

say() { # KEY FILE
  value=
  [ ! -r "$2" ] || read -r value <"$2"
  [ -z "$value" ] || printf '%s %s\n' "$1" "$value"
}

say hostname /proc/sys/kernel/hostname
say machine-id /etc/machine-id
say epoch "$state/epochs/$cluster"
say release "$state/release"
# Containers all show the machine that they run on.
if [ -e /run/systemd/container ]; then echo container; else say product-uuid /sys/class/dmi/id/product_uuid; fi
echo "arch $(uname -m)"
ip -o address show scope global | while read -r _ device _ address rest; do
  case $device in
    cni0 | kube-ipvs0) ;;
    *) echo "address $address $device $rest" ;;
  esac
done
for package in $(lacking); do echo "lacks $package"; done

claimed=
if [ -s "$state/claim" ]; then
  claimed=yes
  { read -r _ && read -r claim; } <"$state/claim"
  printf 'claim %s\n' "$claim"
fi

if [ -e /etc/kubernetes/kubelet.conf ] && [ ! -e "$state/unfinished" ]; then
  echo joined
  if [ -e "$state/sealed/sums" ]; then
    while read -r sum path; do
      echo "sealed $sum $path"
      set -- "$@" "$path"
    done <"$state/sealed/sums"
  fi
  network_faults
else
  for path in "$state/unfinished" /etc/kubernetes/pki/ca.crt /etc/kubernetes/bootstrap-kubelet.conf \
    /etc/kubernetes/manifests/etcd.yaml /etc/kubernetes/manifests/kube-apiserver.yaml; do
    [ ! -e "$path" ] || echo partial
  done
  [ ! -d /var/lib/etcd/member ] || echo etcd-data
fi
sha256sum -- /etc/kubernetes/pki/ca.crt "$@" 2>/dev/null | while read -r line; do printf 'file %s\n' "$line"; done

for program in kubeadm kubelet kubectl; do
  path=$(command -v "$program") || continue
  size='' time='' version=''
  [ ! -s "$state/programs/$program" ] || read -r size time version <"$state/programs/$program"
  if [ "$(stat -c '%s %Y' "$path")" != "$size $time" ]; then
    case $program in
      kubeadm) flags='version -o short' ;;
      kubelet) flags=--version ;;
      kubectl) flags='version --client' ;;
    esac
    # shellcheck disable=SC2086
    version=$(timeout 5 "$path" $flags 2>/dev/null | grep -o 'v[0-9]\.[0-9][^ ]*' | head -n 1)
  fi
  echo "program $program $path $version"
done

if [ -d /run/systemd/system ]; then
  echo systemd
  systemctl show -p Id -p ActiveState -p UnitFileState containerd kubelet kubewright-network |
    while read -r line; do echo "unit $line"; done
  for path in "$state"/restart/*; do [ ! -e "$path" ] || echo "restart-due ${path##*/}"; done
fi

if [ -e /etc/kubernetes/manifests/etcd.yaml ]; then
  pki=/etc/kubernetes/pki
  etcd=$(sed -n 's/.*--advertise-client-urls=\([^,]*\).*/\1/p' /etc/kubernetes/manifests/etcd.yaml)
  # Only a member with a quorum answers this.
  printf 'etcd %s\n' "$(curl -gfs --noproxy '*' -m 3 --cacert $pki/etcd/ca.crt --cert $pki/etcd/healthcheck-client.crt \
    --key $pki/etcd/healthcheck-client.key -d '{"linearizable":true}' "$etcd/v3/cluster/member/list")"
  curl -gfs --noproxy '*' -m 3 -o /dev/null --cacert $pki/ca.crt "${etcd%:*}:6443/readyz" && echo api-ready
fi

if [ -z "$claimed" ]; then
  { command -v apt-get || command -v dnf; } >/dev/null && echo package-manager
  echo "cpus $(nproc)"
  echo "clock $(date +%s)"
  while read -r key value _; do
    case $key in
      MemTotal:) echo "memory $value" ;;
      SwapTotal:) echo "swap $value" && break ;;
    esac
  done </proc/meminfo
  awk '$4 == "0A" { sub(/.*:/, "", $2); print "listening", $2 }' /proc/net/tcp /proc/net/tcp6 2>/dev/null
  { ip -4 route show default && ip -6 route show default; } | while read -r line; do echo "default-route $line"; done
  for path in /var/lib/k0s/bin /var/lib/rancher/k3s/agent /var/lib/rancher/rke2/agent /snap/microk8s /usr/bin/kubelet; do
    [ ! -e "$path" ] || echo "other-installation $path"
  done
fi
echo end
