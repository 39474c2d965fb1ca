# shellcheck shell=sh disable=SC2154,SC2034
# Follows the distribution's own library.
program=/usr/local/bin/$distribution
for path in "$program" "/usr/bin/$distribution" "/opt/bin/$distribution" "/opt/$distribution/bin/$distribution"; do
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
