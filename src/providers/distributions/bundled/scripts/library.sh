# shellcheck shell=sh disable=SC2154,SC2034
# Follows the distribution's own library. Given: distribution.
program=/usr/local/bin/$distribution
# As RKE2's installer chooses.
if [ "$distribution" = rke2 ] && { [ ! -w /usr/local ] || grep -qs '^[^ ]* /usr/local ' /proc/mounts; }; then program=/opt/rke2/bin/rke2; fi
for path in "/usr/local/bin/$distribution" "/usr/bin/$distribution" "/opt/bin/$distribution" "/opt/$distribution/bin/$distribution"; do
  [ ! -x "$path" ] || { program=$path && break; }
done

if [ -s /var/lib/kubewright/data-dir ]; then read -r data </var/lib/kubewright/data-dir; else data=$(find_data); fi
use_data "$data"
if [ -e "$controller_sign" ]; then service=$controller_service; else service=$worker_service; fi

ask_api() { # PATH CURL_ARGUMENT...
  url=$(api_server)$1
  shift
  curl -gfs --noproxy '*' -m 3 --connect-timeout 1 --cacert "$api_ca" --cert "$admin.crt" --key "$admin.key" "$@" "$url"
}
