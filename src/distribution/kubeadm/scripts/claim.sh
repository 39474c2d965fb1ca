# shellcheck shell=sh disable=SC2154
# Given: claim, ca_digest, adopted, stamp.
if [ ! -s "$state/claim" ] && [ -e /etc/kubernetes/pki/ca.crt ]; then
  has_sum /etc/kubernetes/pki/ca.crt "$ca_digest" || refuse "it belongs to another Kubernetes cluster"
fi
[ -z "$adopted" ] || note adopted ""
[ -z "$stamp" ] || [ -s "$state/stamp" ] || note stamp "$stamp"
put "$state/claim" 600 "$claim"
