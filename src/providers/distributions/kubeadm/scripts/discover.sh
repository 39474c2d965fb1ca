# shellcheck shell=sh disable=SC2154
# Given: keys (set for the one controller that is asked for everything), keys_file.
if [ -n "$keys" ]; then
  for name in ca.crt ca.key front-proxy-ca.crt front-proxy-ca.key etcd/ca.crt etcd/ca.key sa.key sa.pub; do
    tell_file "$name" "/etc/kubernetes/pki/$name"
  done
  tell_file network /etc/kubewright/network
  tell_file encryption "$keys_file"
  sed -n 's/.*--advertise-address=//p' /etc/kubernetes/manifests/kube-apiserver.yaml | tell address
  for path in /etc/cni/net.d/*.conf*; do [ -f "$path" ] && tell cni <"$path" && break; done
fi
