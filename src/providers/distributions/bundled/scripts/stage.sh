# shellcheck shell=sh disable=SC2154
# Fetches a release without using it. Given: version, artifacts (calls `program` and `image`).
program() { # NAME SHA256 URL
  download "$2" "$3"
  chmod 755 "$downloads/$2"
  mv "$downloads/$2" "$state/staged/program"
}

image() { # NAME SHA256 URL
  download "$2" "$3"
  mv "$downloads/$2" "$state/staged/images/${1##*/}"
}

rm -rf "$state/staged"
mkdir -p "$state/staged/images"
artifacts
rm -rf "$downloads"
sync -f "$state"
note staged/version "$version"
