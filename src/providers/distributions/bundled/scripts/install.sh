# shellcheck shell=sh disable=SC2154
# Given: version.
# Takes the staged release into use, at the service's next start. Images are kept apart, since a wipe empties the data.
install_staged() {
  place_program "$state/staged/program"
  note_version "$program" "$version"
  rm -rf "$state/images"
  mkdir "$state/images"
  for path in "$state"/staged/images/*; do [ ! -e "$path" ] || ln "$path" "$state/images/"; done
  note release "$version"
}

# On a node, this puts back a program that was lost or replaced. A controller is never restarted out of its turn.
install_alone() {
  install_staged
  rm -rf "$state/staged"
  has_joined && [ ! -e "$state/unfinished" ] || return 0
  [ "$service" = "$controller_service" ] || stop_service "$service"
  start_service "$service"
}
