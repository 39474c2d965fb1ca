# shellcheck shell=sh disable=SC2154
# Makes one call to an etcd member's JSON gateway. Given: url, request.
pki=/etc/kubernetes/pki/etcd
curl -gsS --noproxy '*' -m 8 --cacert $pki/ca.crt --cert $pki/healthcheck-client.crt --key $pki/healthcheck-client.key \
  -d "$request" "$url"
