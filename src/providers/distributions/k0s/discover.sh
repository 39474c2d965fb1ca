# shellcheck shell=sh disable=SC2154
# Given: keys (set for the one controller that is asked for everything), keys_file.
"$program" status -o json 2>/dev/null | tell status
tell_file unit "$(unit_of "$service")"
if [ -n "$keys" ]; then
  for name in ca.crt ca.key front-proxy-ca.crt front-proxy-ca.key etcd/ca.crt etcd/ca.key sa.key sa.pub; do
    tell_file "$name" "$data/pki/$name"
  done
  tell_file encryption "$keys_file"
  tell_file config "$(installed_flag config /etc/k0s/k0s.yaml)"
fi
