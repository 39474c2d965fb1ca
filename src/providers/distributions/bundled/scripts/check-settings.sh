# shellcheck shell=sh disable=SC2154
# Has a release's own programs read the settings, and changes nothing. Given: version, check_all_flags.
check_flags() { # PROGRAM FLAG...
  [ -x "$data/bin/$1" ] || return 0
  name=$1
  shift
  said=$("$data/bin/$name" "$@" --version 2>&1 </dev/null) ||
    refuse "$name refuses its flags: $(echo "$said" | grep -m 1 -E '^Error: |command failed|^flag provided|^invalid ' || echo "$said" | tail -n 1)"
}

# A staged release has yet to unpack its programs.
if [ "$(cat "$state/staged/version" 2>/dev/null)" = "$version" ]; then
  check_settings "$state/staged/program"
else
  check_settings "$program"
  check_all_flags
fi
