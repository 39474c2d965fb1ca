# shellcheck shell=sh disable=SC2154
# Puts back kubeadm's files from their sealed copies. Given: manifests, which is empty to leave those alone.
while read -r sum path; do
  [ ! -e "$path" ] || [ "$(sha256sum <"$path")" != "$sum  -" ] || continue
  [ "$(sha256sum <"$state/sealed$path")" = "$sum  -" ] || refuse "the sealed copy of $path is damaged too"
  case $path in
    /etc/kubernetes/manifests/*) [ -n "$manifests" ] || continue ;;
    *) put "$state/restart/kubelet" 600 "" ;;
  esac
  mkdir -p "${path%/*}"
  cp -p "$state/sealed$path" "${path%/*}/.kubewright-new"
  mv -f "${path%/*}/.kubewright-new" "$path"
  echo "put back $path"
done <"$state/sealed/sums"
[ ! -e "$state/restart/kubelet" ] || { systemctl restart kubelet && rm "$state/restart/kubelet"; }
