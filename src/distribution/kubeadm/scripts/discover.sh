# shellcheck shell=sh
# Prints what importing needs from a controller, as a name and base64 text on each line. It writes nothing.
cd /etc/kubernetes/pki || exit
for name in ca.crt ca.key front-proxy-ca.crt front-proxy-ca.key etcd/ca.crt etcd/ca.key sa.key sa.pub; do
  [ ! -e "$name" ] || echo "$name $(base64 -w0 "$name")"
done
echo "address $(sed -n 's/.*--advertise-address=//p' ../manifests/kube-apiserver.yaml | base64 -w0)"
for path in /etc/cni/net.d/*.conf*; do [ -f "$path" ] && echo "cni $(base64 -w0 "$path")" && break; done
echo end
