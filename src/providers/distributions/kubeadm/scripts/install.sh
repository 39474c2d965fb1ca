# shellcheck shell=sh disable=SC2154
# Given: version, artifacts (calls `program` and `image`).
program() { # NAME SHA256 URL
  manage "$(path_of "$1")"
  if [ ! -x "$(path_of "$1")" ] || ! has_sum "$(path_of "$1")" "$2"; then
    download "$2" "$3"
    place "$downloads/$2" "$(path_of "$1")"
    rm "$downloads/$2"
    [ "$1" != kubelet ] || systemctl try-restart kubelet
  fi
  note_version "$(path_of "$1")" "$version"
}

artifacts
rm -rf "$downloads"
note release "$version"
