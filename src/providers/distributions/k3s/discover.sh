# shellcheck shell=sh disable=SC2154
# Given: keys (set for the one controller that is asked for everything).
if [ -n "$keys" ]; then
  for kind in crt key; do
    tell_file "ca.$kind" "$data/server/tls/server-ca.$kind"
    tell_file "client-ca.$kind" "$data/server/tls/client-ca.$kind"
  done
  tell_file token "$data/server/token"
  [ -L "$data/server/agent-token" ] || tell_file agent-token "$data/server/agent-token"
fi
