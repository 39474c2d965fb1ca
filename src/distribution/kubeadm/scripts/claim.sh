# shellcheck shell=sh disable=SC2154
# Given: claim, ca_digest.
if [ ! -s "$state/claim" ] && [ -e /etc/kubernetes/pki/ca.crt ]; then
  [ "$(sha256sum </etc/kubernetes/pki/ca.crt)" = "$ca_digest  -" ] || refuse "it belongs to another Kubernetes cluster"
fi
put "$state/claim" 600 "$claim"
