# shellcheck shell=sh disable=SC2154
# Prints a host's facts, one to a line. It writes nothing, except the epoch if `fence` gives one.
# Given: cluster, fence, files (the spec's, one to a line), previous_key, needs_vxlan, known (the checksums of files whose text need
# not be sent). Its arguments are the managed files.
# The distribution gives has_joined, is_vital, traces and node_facts.

# First: once the epoch is raised and no step is running, no older step can start.
[ -z "$fence" ] || raise_epoch "$fence"
[ ! -e "$run/step.lock" ] || flock -ns 7 7<"$run/step.lock" || echo busy
[ ! -e "$run/rebooting" ] || echo busy

say() { # KEY FILE
  value=
  [ ! -r "$2" ] || read -r value <"$2"
  [ -z "$value" ] || printf '%s %s\n' "$1" "$value"
}

tagged() { # KEY
  while read -r line; do printf '%s %s\n' "$1" "$line"; done
}

say hostname /proc/sys/kernel/hostname
say machine-id /etc/machine-id
say epoch "$state/epochs/$cluster"
say release "$state/release"
say staged "$state/staged/version"
say stamp "$state/stamp"
for path in "$state"/errands/*; do [ ! -e "$path" ] || echo "errand ${path##*/}"; done
for name in upgrading adopted; do [ ! -e "$state/$name" ] || echo "$name"; done
for path in "$state"/due/*; do [ ! -e "$path" ] || echo "due ${path##*/}"; done
for path in "$state"/stale/*; do [ ! -e "$path" ] || echo "stale ${path##*/}"; done
[ -z "$previous_key" ] || ! is_authorized "$previous_key" || echo previous-key
# Containers all show the machine that they run on.
if [ -e /run/systemd/container ] || { ! has_systemd && grep -qsa container= /proc/1/environ; }; then
  echo container
else
  say product-uuid /sys/class/dmi/id/product_uuid
  swap_facts
fi
[ -e /sys/fs/cgroup/cgroup.controllers ] || echo cgroup-v1
if has_systemd; then echo systemd; elif [ -d /run/openrc ]; then echo openrc; fi
if [ -r /proc/sys/kernel/arch ]; then say arch /proc/sys/kernel/arch; else echo "arch $(uname -m)"; fi
families=
while read -r _ device family address rest; do
  case $device in
    cni0 | kubewright0 | kube-ipvs0 | '') ;;
    *)
      echo "address $address $device $rest" && families="$families $family "
      [ "$device" = lo ] || say "mtu ${address%/*}" "/sys/class/net/$device/mtu"
      ;;
  esac
done <<END
$(ip -o address show scope global)
END
lacking "lacks "
firewall_facts
[ ! -e "$modules_file" ] || unloaded_modules | tagged unloaded
[ ! -e "$sysctls_file" ] || differing_sysctls | tagged sysctl

claimed=
if [ -s "$state/claim" ]; then
  claimed=yes
  { read -r _ && read -r claim; } <"$state/claim"
  printf 'claim %s\n' "$claim"
fi

joined=
if has_joined && [ ! -e "$state/unfinished" ]; then
  joined=yes
  echo joined
  if [ -e "$state/sealed/sums" ]; then
    while read -r sum path; do
      echo "sealed $sum $path"
      known="$known $sum"
      ! is_vital "$path" || echo "vital $path"
      set -- "$@" "$path"
    done <"$state/sealed/sums"
  fi
  all_network_faults
  [ -z "$needs_vxlan" ] || [ -e /sys/class/net/kubewright0 ] || module_facts vxlan
  [ ! -e "$table" ] || awk '$1 == "route" { print "encapsulation none"; exit } $1 == "peer" { print "encapsulation vxlan"; exit }' "$table"
  [ -e "$table" ] || { ip -4 route show && ip -6 route show; } | tagged route
else
  [ ! -e "$state/unfinished" ] || echo partial
  traces
fi
ca_sum | tagged ca

# With the text of each small file that may differ, if it is sealed or anyone on the host may read it.
file_facts() { # PATH...
  sha256sum -- "$@" 2>/dev/null | while read -r sum path; do
    printf 'file %s %s\n' "$sum" "$path"
    case $known in *"$sum"*) continue ;; esac
    if [ -z "$joined" ] || [ -z "$(find -L "$path" -size -33 2>/dev/null)" ]; then continue; fi
    if [ -e "$state/sealed$path" ]; then
      printf 'sealed-text %s %s\n' "$(base64 -w 0 <"$state/sealed$path")" "$path"
    elif [ -z "$(find -L "$path" -perm -004)" ]; then
      continue
    fi
    printf 'text %s %s\n' "$(base64 -w 0 <"$path")" "$path"
  done
}

for path; do
  shift
  [ ! -f "$path" ] || set -- "$@" "$path"
done
[ $# = 0 ] || file_facts "$@"
[ -z "$files" ] || printf '%s\n' "$files" | while read -r path; do
  ! grep -qsxF -- "$path" "$state/managed" || printf 'placed %s\n' "$path"
  [ ! -f "$path" ] || { file_facts "$path"; stat -L -c 'mode %a,%U,%u,%G,%g %n' -- "$path"; }
done

program_facts() { # PATH ARGUMENT...
  path=$1 size='' time='' version=''
  shift
  [ ! -s "$state/programs/${path##*/}" ] || read -r size time version <"$state/programs/${path##*/}"
  [ "$(stat -c '%s %Y' "$path")" = "$size $time" ] ||
    version=$(version_of timeout 5 "$path" "$@")
  echo "program ${path##*/} $path $version"
}

service_facts() { # SERVICE...
  # Asking systemd costs more than all the rest, so it is asked only about a unit that is neither plainly on nor off.
  for unit; do
    shift
    if ! has_systemd; then
      echo "unit Id=$unit.service"
      [ ! -e "/run/openrc/started/$unit" ] || echo "unit ActiveState=active"
      [ ! -e "/etc/runlevels/default/$unit" ] || echo "unit UnitFileState=enabled"
      echo "unit "
      continue
    fi
    unit=$unit.service signs=
    [ ! -L "/run/systemd/units/invocation:$unit" ] || signs=running
    [ ! -e "/etc/systemd/system/multi-user.target.wants/$unit" ] || signs=$signs,wanted
    [ ! -L "/etc/systemd/system/$unit" ] || signs=$signs,linked
    case $signs in
      '') ;;
      running,wanted) printf 'unit %s\n' "Id=$unit" ActiveState=active UnitFileState=enabled '' ;;
      *) set -- "$@" "$unit" ;;
    esac
  done
  [ $# = 0 ] || systemctl show -p Id -p ActiveState -p UnitFileState "$@" | tagged unit
  for path in "$state"/restart/*; do [ ! -e "$path" ] || echo "restart-due ${path##*/}"; done
}

# Only a member with a quorum answers this.
etcd_facts() { # ADDRESS
  members=$(ask_etcd "$1" cluster/member/list -fs -m 3 -d '{"linearizable":true}')
  printf 'etcd %s\n' "$members"
  [ -z "$members" ] || printf 'etcd-status %s\n' "$(ask_etcd "$1" maintenance/status -fs -m 3 -d '{}')"
}

certificate_facts() { # PATH...
  cat "$@" 2>/dev/null |
    awk '/^-----END CERTIFICATE/ { print "certificate", text; inside = 0 } inside { text = text $1 }
      /^-----BEGIN CERTIFICATE/ { inside = 1; text = "" } $1 == "client-certificate-data:" { print "client-certificate", $2 }'
}

if [ -n "$joined" ]; then
  # All at once, since each may wait for seconds. Only short lines can share a pipe.
  { said=$(health_facts & traffic_facts & node_facts >&5; wait); } 5>&1
  printf '%s\n' "$said"
  argument_facts
else
  node_facts
fi

[ -n "$claimed" ] || fitness_facts
echo end
