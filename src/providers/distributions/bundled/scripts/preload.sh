# shellcheck shell=sh disable=SC2154
# The first upgraded controller moves kube-proxy and CoreDNS to the new images on every node. So a running node is
# offered them at once, in the directory that it watches. The next start of its service tidies these links away.
# Given: kubelet.
for path in "$state"/staged/images/*; do
  if [ ! -e "$path" ] || [ -z "$kubelet" ]; then continue; fi
  mkdir -p "$images"
  next=$images/kubewright-next-${path##*/}
  ln -f "$path" "$next" 2>/dev/null || cp "$path" "$next"
done
