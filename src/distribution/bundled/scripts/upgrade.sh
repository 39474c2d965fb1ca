# shellcheck shell=sh disable=SC2154
# Brings a node to a version and to the settings.
# Given: version, stamp, moves (to a staged version), delivered (by another), reconfigure, keep_settings, and the settings.
[ -z "$moves" ] || [ "$(cat "$state/staged/version")" = "$version" ] || { echo "$version is not staged" && exit 1; }
[ -z "$delivered" ] || "$program" "$version_argument" | grep -qF "$version" || refuse "$program is not $version"
# An imported node keeps its own files until the spec's settings change.
writes=
if [ -z "$keep_settings" ] && { [ -n "$reconfigure" ] || [ -e "$state/sealed" ]; }; then writes=yes; fi
if [ -n "$writes" ]; then
  [ "$wanted_data" = "$data" ] || refuse "its data is in $data, and cannot move to $wanted_data"
  if [ -n "$moves" ]; then check_settings "$state/staged/program"; else check_settings "$program"; fi
fi

: >"$state/upgrading"
sync "$state/upgrading" "$state"
if [ -z "$delivered" ] || [ -n "$reconfigure" ]; then
  stop_service "$service"
  [ -z "$moves" ] || install_staged
  [ -z "$kubelet" ] || [ ! -d "$state/images" ] || link_images
  if [ -n "$writes" ]; then
    [ -e "$state/sealed" ] || { take_over && note data-dir "$data" && mkdir "$state/sealed"; }
    write_all_settings
    [ -z "$ticket" ] || admit
    settle
    seal_node
  fi
fi
start_node
[ -z "$delivered" ] || { note_version "$program" "$version" && rm -f "$state/release"; }
note stamp "$stamp"
sync -f /etc "$state" "$program"
rm -f "$state/upgrading"
[ -z "$moves" ] || rm -rf "$state/staged"
