# shellcheck shell=sh disable=SC2154
# Brings a drained node to its new runtime, and takes that back if it does not start. Containers outlive containerd.
# Given: runtime, write_runtime_files, runtime_files_written, stamp_with_runtime, is_all (if nothing else is to change).
(
  # shellcheck disable=SC2034 # trial.sh reads them
  previous=$state/previous-runtime stale=$state/stale-runtime
  [ "$(cat "$staged/versions" 2>/dev/null)" = "$runtime" ] || { echo "the runtime is not staged" && exit 1; }
  # shellcheck disable=SC2046,SC2086 # the paths are ours
  keep $(runtime_paths) $runtime_files_written "$state/runtime" "$state/managed"
  place_runtime
  write_runtime_files
  reload_units
  systemctl -q reenable containerd
  if ! cause=$(restart_program containerd); then
    put_back
    systemctl -q reenable containerd
    said=$(restart_program containerd) || refuse "error: $cause. Its old runtime is back, and $said"
    end_trial
    rm -f "$state/restart/containerd"
    refuse "error: its new runtime was taken back, because $cause"
  fi
  rm -f "$state/restart/containerd"
  end_trial
  note stamp "$stamp_with_runtime"
  sync "$state/stamp" "$state"
  rm -rf "$staged"
)
[ -z "$is_all" ] || [ -e "$state/upgrading" ] || exit 0
