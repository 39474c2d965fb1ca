# shellcheck shell=sh disable=SC2154
# Brings a node to a version and to the settings.
# Given: version, stamp, moves (to a staged version), delivered (by another), reconfigure, keep_settings, try_files,
# wanted_data, ticket, kubelet.
[ -z "$moves" ] || [ "$(cat "$state/staged/version")" = "$version" ] || { echo "$version is not staged" && exit 1; }
[ -z "$delivered" ] || "$program" "$version_argument" | grep -qF "$version" || refuse "$program is not $version"
# An imported node keeps its own files until the spec's settings change.
writes=
if [ -z "$keep_settings" ] && { [ -n "$reconfigure" ] || [ -e "$state/sealed" ]; }; then writes=yes; fi
if [ -n "$writes" ]; then
  [ "$wanted_data" = "$data" ] || refuse "its data is in $data, and cannot move to $wanted_data"
  if [ -n "$moves" ]; then check_settings "$state/staged/program"; else check_settings "$program"; fi
fi

settings_paths() {
  echo "$(dirname "$(settings_files)")" "$(unit_of "$service")" "$(extension_of "$service")" "$environment_file" \
    "$state/origin" "$state/sealed"
}

save_settings() {
  for path in $(settings_paths); do [ ! -e "$path" ] || echo "${path#/}"; done | xargs tar -C / -cf "$state/previous.new"
  sync "$state/previous.new"
  mv "$state/previous.new" "$state/previous.tar"
}

# A cluster whose only controller does not start could not be given better settings.
give_up() { # CAUSE
  [ -n "$undoable" ] || { echo "$1" && exit 1; }
  stop_service "$service"
  settings_paths | xargs rm -rf
  tar -C / -xpf "$state/previous.tar"
  put_back
  patience=600 is_trial='' restarted=$components
  start_node
  restart_stale || true
  end_trial
  rm "$state/previous.tar" "$state/upgrading"
  refuse "its new settings were taken back, because ${1#error: }"
}

undoable=
# shellcheck disable=SC2034 # start_node reads patience
[ -z "$writes" ] || [ -n "$moves$delivered" ] || undoable=yes patience=240 is_trial=yes
[ -z "$undoable" ] || [ -e "$state/previous.tar" ] || save_settings
: >"$state/upgrading"
sync "$state/upgrading" "$state"
try_files
if [ -z "$delivered" ] || [ -n "$reconfigure" ]; then
  stop_service "$service"
  # shellcheck disable=SC2034 # restart_stale reads it
  restarted=$components
  [ -z "$moves" ] || install_staged
  [ -z "$kubelet" ] || [ ! -d "$state/images" ] || link_images
  if [ -n "$writes" ]; then
    [ -e "$state/sealed" ] || { take_over && note data-dir "$data" && mkdir "$state/sealed"; }
    write_all_settings
    [ -z "$ticket" ] || admit
    cause=$(settle) || give_up "$cause"
    seal_node
  fi
fi
cause=$(start_node) || give_up "$cause"
cause=$(restart_stale) || give_up "$cause"
[ -z "$delivered" ] || { note_version "$program" "$version" && rm -f "$state/release"; }
note stamp "$stamp"
sync -f /etc "$state" "$program"
end_trial
rm -f "$state/previous.tar" "$state/upgrading"
[ -z "$moves" ] || rm -rf "$state/staged"
