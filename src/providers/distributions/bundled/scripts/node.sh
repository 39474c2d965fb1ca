# shellcheck shell=sh disable=SC2154
environment_file=/etc/kubewright/environment

extension_of() { # SERVICE
  if has_systemd; then echo "/etc/systemd/system/$1.service.d/kubewright.conf"; else echo "/etc/conf.d/$1"; fi
}

# Given: environment, origin, proxy_file (if there is one). A pool's own environment wins over that.
write_all_settings() {
  write_settings
  put "$environment_file" 600 "$environment"
  if has_systemd; then
    set -- '[Unit]' After=kubewright-network.service '[Service]' ${proxy_file:+"EnvironmentFile=-$proxy_file"} "EnvironmentFile=$environment_file"
  else
    set -- 'set -a' ${proxy_file:+"[ ! -e $proxy_file ] || . $proxy_file"} ". $environment_file" 'set +a' rc_after=kubewright-network
  fi
  put "$(extension_of "$service")" 644 "$(printf '%s\n' "$@")"
  note origin "$origin"
}

seal_node() {
  seal "$(settings_files)" "$(unit_of "$service")" "$(extension_of "$service")" "$environment_file"
}

link_images() {
  rm -f "$images"/kubewright-*
  for path in "$state"/images/*; do
    [ -e "$path" ] || continue
    mkdir -p "$images"
    ln "$path" "$images/kubewright-${path##*/}" 2>/dev/null || cp "$path" "$images/kubewright-${path##*/}"
  done
}

is_healthy() { # SCHEME PORT
  for loopback in 127.0.0.1 '[::1]'; do
    case $(curl -gsk --noproxy '*' -m 3 -o /dev/null -w '%{http_code}' "$1://$loopback:$2/healthz") in 200 | 40[13]) return 0 ;; esac
  done
  return 1
}

# An agent of k3s tells systemd that it has started only once a cloud's controller manager has initialised its Node.
awaits_cloud() {
  [ "$service" = k3s-agent ] && has_systemd && [ "$(systemctl show -p SubState --value "$service")" = start ]
}

# RKE2's old API server goes on answering for a while after an upgrade. Given: kubelet, health_ports, release (for that case).
is_up() {
  is_running "$service" || awaits_cloud || return
  [ -z "$kubelet" ] || is_healthy http 10248 || return
  [ "$service" = "$controller_service" ] || return 0
  ask_api /readyz >/dev/null || return
  ask_api /version | grep -q "\"gitVersion\": *\"${release:-}" || return
  for entry in $health_ports; do is_healthy https "${entry#*:}" || return; done
  has_lone_datastore || ask_etcd "" cluster/member/list -fs -m 3 -o /dev/null -d '{"linearizable":true}'
}

await_node() {
  tries=0
  until is_up; do
    if [ -n "${is_trial:-}" ] && cause=$(crash); then echo "error: $service does not come up: $cause" && exit 1; fi
    if [ $((tries += 1)) -gt "${patience:-600}" ] || [ "$(crashes_of "$service")" -ge 4 ]; then
      # A component's own last words say more than those of the service that ends with it.
      cause=$({ log_of "$service" | grep -iE 'fatal|error'; log_of "$service" | grep -E "${fatal:-^Error: }"; } | tail -n 1)
      echo "error: $service does not come up: $cause" && exit 1
    fi
    sleep 1
  done
}

start_node() {
  reload_units
  enable_service "$service"
  start_service "$service"
  await_node
}

# Containers outlive their service. This prints the runtime's processes and all below them, the runtime's own with a mark.
container_processes() {
  roots=$(grep -lsa "$runtime/" /proc/[0-9]*/cmdline | xargs -r grep -lsa containerd-shim | cut -d/ -f3 | xargs)
  cat /proc/[0-9]*/stat 2>/dev/null | awk -v roots="$roots" '
    { id = $1; sub(/.*\) /, ""); parent[id] = $2 }
    END {
      split(roots, list, " ")
      for (at in list) { is_root[list[at]] = 1; print list[at], "shim" }
      for (id in parent) for (up = parent[id]; up in parent; up = parent[up]) if (up in is_root) { print id; break }
    }'
}

kill_containers() { # With `all`, their shims too
  container_processes | while read -r process mark; do
    [ -n "$mark" ] && [ $# = 0 ] || kill -9 "$process" 2>/dev/null || true
  done
}

kill_pods() {
  container_processes | while read -r process _; do
    [ "$(readlink "/proc/$process/ns/net")" = "$(readlink /proc/1/ns/net)" ] || kill -9 "$process" 2>/dev/null || true
  done
}

# etcd sends the snapshot in pieces of base64, and its SHA-256 last.
save_snapshot() {
  file=$state/backup/snapshot.db
  if has_lone_datastore; then save_lone_snapshot "$file" && return; fi
  ask_etcd "" maintenance/snapshot -fsS -d '{}' | awk -F '"' '{ for (at = 1; at < NF; at++) if ($at == "blob") print $(at + 2) }' |
    base64 -d >"$file"
  size=$(stat -c %s "$file")
  [ "$(head -c $((size > 32 ? size - 32 : 0)) "$file" | sha256sum)" = "$(tail -c 32 "$file" | od -An -v -tx1 | tr -d ' \n')  -" ] ||
    { echo "etcd's snapshot was cut short" && exit 1; }
}
