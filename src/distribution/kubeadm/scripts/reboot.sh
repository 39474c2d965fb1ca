# shellcheck shell=sh disable=SC2154
# Given: job. The host counts as busy until it has lost the mark in /run.
[ ! -e "$state/errands/$job" ] || exit 0
systemd-run -q --on-active=2 --timer-property=AccuracySec=1s \
  /bin/sh -c "systemctl reboot || rm -f $run/rebooting $state/errands/$job"
: >"$run/rebooting"
note_errand "$job"
