# shellcheck shell=sh disable=SC2154
# Given: use_proxy.
downloads=$state/downloads

download() { # SHA256 URL
  ! has_sum "$downloads/$1" "$1" || return 0
  mkdir -p "$downloads"
  (use_proxy && exec curl -gfsSL --connect-timeout 15 --speed-limit 1024 --speed-time 60 -o "$downloads/$1" --url "$2") 2>"$run/curl.log" ||
    { echo "cannot download $2: $(cat "$run/curl.log")" && exit 1; }
  has_sum "$downloads/$1" "$1" || { rm "$downloads/$1" && refuse "$2 does not have the checksum $1"; }
}

receive() { # SHA256 URL
  mkdir -p "$downloads"
  cat >"$downloads/$1"
  has_sum "$downloads/$1" "$1" || { echo "what came from $2 does not have the checksum $1" && exit 1; }
}
