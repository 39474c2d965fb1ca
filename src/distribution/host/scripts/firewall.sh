# shellcheck shell=sh disable=SC2154
# Reads our rules in firewalld and ufw. A rule is a source that is let in, or an open port such as 6443/tcp.
policies=/etc/firewalld/policies

has_firewalld() {
  [ -L /run/systemd/units/invocation:firewalld.service ] || [ -e /etc/systemd/system/multi-user.target.wants/firewalld.service ] ||
    [ -e /run/openrc/started/firewalld ]
}

has_ufw() {
  [ -r /etc/ufw/ufw.conf ] && while read -r line; do case $line in ENABLED=yes | ENABLED=?yes?) return 0 ;; esac; done </etc/ufw/ufw.conf
  return 1
}

# Each after `ours` or `others`. ufw keeps a comment in hexadecimal.
ufw_rules() {
  cat /etc/ufw/user.rules /etc/ufw/user6.rules 2>/dev/null | awk '
    $2 != "tuple" || $4 != "allow" || $7 !~ /\/0$/ || $8 != "any" || $10 != "in" { next }
    { owner = $11 == "comment=6b756265777269676874" ? "ours" : "others" }
    $5 == "any" && $6 == "any" { print owner, $9 }
    $5 == "tcp" && $9 ~ /\/0$/ { print owner, $6 "/tcp" }' | sort -u
}

firewall_facts() {
  if has_firewalld; then
    echo firewall
    [ -e "$state/firewall-due" ] || [ ! -e $policies/kubewright-fwd.xml ] ||
      sed -n 's/.*<source address="\([^"]*\)".*/firewall-ours \1/p; s|.*<port port="\([0-9]*\)".*|firewall-ours \1/tcp|p' \
        $policies/kubewright-in.xml 2>/dev/null
  elif has_ufw; then
    echo firewall
    ufw_rules | sed 's/^/firewall-/'
  fi
}
