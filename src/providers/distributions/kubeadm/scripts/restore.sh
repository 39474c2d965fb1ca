# shellcheck shell=sh disable=SC2154
# Puts back kubeadm's files from their sealed copies. Given: manifests (empty to leave those alone).
while read -r sum path; do
  ! has_sum "$path" "$sum" || continue
  has_sum "$state/sealed$path" "$sum" || refuse "the sealed copy of $path is damaged too"
  case $path in
    /etc/kubernetes/manifests/*) [ -n "$manifests" ] || continue ;;
    *) put "$state/restart/kubelet" 600 "" ;;
  esac
  mkdir -p "${path%/*}"
  cp -p "$state/sealed$path" "${path%/*}/.kubewright-new"
  component=$(basename "$path" .yaml)
  process=$(pidof "$component") || true
  mv -f "${path%/*}/.kubewright-new" "$path"
  # Until the kubelet has acted, the old process would pass for a healthy new one, and the next controller be taken
  # down too. An edit that changed no meaning restarts nothing.
  for _ in $(seq 45); do
    [ -n "$process" ] && [ "$(pidof "$component")" = "$process" ] && sleep 1 && continue
    break
  done
  echo "put back $path"
done <"$state/sealed/sums"
[ ! -e "$state/restart/kubelet" ] || { systemctl restart kubelet && rm "$state/restart/kubelet"; }
