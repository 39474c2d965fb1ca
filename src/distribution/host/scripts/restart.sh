# shellcheck shell=sh disable=SC2154
# Writes files and restarts their readers. If one does not come up, the old files are put back. Given: try_files.
try_files
if cause=$(restart_stale); then end_trial && exit; fi
if [ -e "$previous" ]; then
  cause="its new files were taken back, because $cause"
  put_back
  taken_back=yes restart_stale || true
fi
end_trial
refuse "$cause"
