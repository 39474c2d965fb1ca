# shellcheck shell=sh disable=SC2154
# Asks a node's own programs how they are, and looks at their disks. The distribution gives own_health.
unhealthy() { # PART WORDS
  printf 'unhealthy %s: %s\n' "$1" "$2"
}

# Fails if nothing listens there.
try_endpoint() { # PART CURL_ARGUMENT...
  part=$1
  shift
  code=$(curl -gsk --noproxy '*' -m 5 -o /dev/null -w '%{http_code}' "$@")
  case $?,$code in
    7,*) return 1 ;;
    28,*) unhealthy "$part" "does not answer" ;;
    0,5*) unhealthy "$part" "fails its health check" ;;
  esac
}

try_disks() { # DIRECTORY...
  for path; do [ ! -d "$path" ] || [ -w "$path" ] || unhealthy "the disk of $path" "is read-only"; done
  stat -f -c '%a %S %d %c %n' "$@" 2>/dev/null | while read -r blocks size free inodes path; do
    [ $((blocks * size)) -ge 16777216 ] || unhealthy "the disk of $path" "is full"
    [ "$inodes" = 0 ] || [ "$free" != 0 ] || unhealthy "the disk of $path" "has no inodes left"
  done
}

# Those on the host's network. The kernel keeps 15 letters of a name.
processes_of() { # PROGRAM
  grep -lsx "$(printf %.15s "$1")" /proc/[0-9]*/comm | while read -r path; do
    [ "$(readlink "${path%/*}/ns/net")" != "$(readlink /proc/1/ns/net)" ] || echo "${path%/*}"
  done
}

health_facts() {
  try_endpoint kubelet http://127.0.0.1:10248/healthz || try_endpoint kubelet 'http://[::1]:10248/healthz' &
  try_endpoint kube-proxy http://127.0.0.1:10256/livez || [ -n "$(processes_of kube-proxy)" ] ||
    unhealthy kube-proxy "is not running" &
  own_health
  wait
}

# Given: programs (those that the spec gives flags).
argument_facts() {
  for name in $programs; do
    # Of two, one is on its way out, or is someone else's.
    # shellcheck disable=SC2046
    set -- $(processes_of "$name")
    [ $# != 1 ] || echo "arguments $(base64 -w 0 <"$1/cmdline") $name"
  done 2>/dev/null
}
