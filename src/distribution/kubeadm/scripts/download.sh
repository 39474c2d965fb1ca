# shellcheck shell=sh disable=SC2154
downloads=$state/downloads

# Keeps standard input under its checksum, if it has that checksum.
receive() { # SHA256
  mkdir -p "$downloads"
  [ "$(tee "$downloads/part" | sha256sum)" = "$1  -" ] && [ -s "$downloads/part" ] && mv "$downloads/part" "$downloads/$1"
}

download() { # SHA256 URL
  [ ! -e "$downloads/$1" ] || return 0
  rm -f "$run/cut-short"
  { curl -gfsSL --connect-timeout 15 --speed-limit 1024 --speed-time 60 --url "$2" || : >"$run/cut-short"; } |
    receive "$1" && return
  rm -f "$downloads/part"
  [ -e "$run/cut-short" ] || refuse "$2 does not have the checksum $1"
  echo "cannot download $2"
  exit 1
}
