# shellcheck shell=sh disable=SC2154
# Follows firewall.sh.

# Policies, since an address can be in only one zone, and may be in one of its owner's.
policy() { # EGRESS RULE...
  echo "<policy target=\"CONTINUE\" priority=\"-100\"><short>Kubewright</short>"
  echo "  <ingress-zone name=\"ANY\"/><egress-zone name=\"$1\"/>"
  egress=$1
  shift
  for rule; do
    case $rule in
      */tcp) [ "$egress" != HOST ] || echo "  <port port=\"${rule%/*}\" protocol=\"tcp\"/>" ;;
      *:*) echo "  <rule family=\"ipv6\"><source address=\"$rule\"/><accept/></rule>" ;;
      *) echo "  <rule family=\"ipv4\"><source address=\"$rule\"/><accept/></rule>" ;;
    esac
  done
  echo "</policy>"
}

set_firewalld() { # RULE...
  [ -d /usr/lib/firewalld/policies ] || refuse "its firewalld is older than 0.9: upgrade it, or set network.hostFirewall to ignore"
  note firewall-due ""
  rm -f $policies/kubewright-in.xml* $policies/kubewright-fwd.xml*
  if [ $# != 0 ]; then
    put $policies/kubewright-in.xml 644 "$(policy HOST "$@")"
    put $policies/kubewright-fwd.xml 644 "$(policy ANY "$@")"
  fi
  if is_running firewalld; then
    # A reload with faulty settings would leave the host with only firewalld's defaults.
    said=$(firewall-cmd --check-config 2>&1) || refuse "firewalld refuses its settings: $said"
    firewall-cmd -q --reload
  fi
  rm "$state/firewall-due"
}

ufw_rule() { # VERB RULE
  case $2 in
    */tcp) ufw ${1:+"$1"} allow "$2" comment kubewright ;;
    # A range's traffic is forwarded too. The rule that the probe reads comes last.
    */*) ufw route ${1:+"$1"} allow from "$2" comment kubewright && ufw ${1:+"$1"} allow from "$2" comment kubewright ;;
    *) ufw ${1:+"$1"} allow from "$2" comment kubewright ;;
  esac >/dev/null
}

set_ufw() { # RULE...
  present=$(ufw_rules)
  for rule in $(echo "$present" | sed -n 's/^ours //p'); do
    case " $* " in *" $rule "*) ;; *) ufw_rule delete "$rule" ;; esac
  done
  for rule; do echo "$present" | cut -d ' ' -f 2 | grep -qxF "$rule" || ufw_rule "" "$rule"; done
}

open_firewall() { # RULE...
  ! has_firewalld || set_firewalld "$@"
  ! has_ufw || set_ufw "$@"
}

# Also in one that has been turned off since.
close_firewall() {
  [ ! -e $policies/kubewright-in.xml ] && [ ! -e "$state/firewall-due" ] || (set_firewalld) || rm -f $policies/kubewright-*.xml
  ! command -v ufw >/dev/null || set_ufw
}
