# shellcheck shell=sh disable=SC2154
# Given: watched (if the service keeps running).
# The files of one that does not could no longer stop it.
if [ -z "$watched" ] && grep -qs ' mend; done' "$(unit_of kubewright-network)"; then stop_service kubewright-network; fi

start_network() {
  if [ -n "$watched" ] && [ -e "$(unit_of kubewright-network)" ]; then
    [ ! -e "$state/restart/kubewright-network" ] || stop_service kubewright-network
    start_service kubewright-network
  fi
  rm -f "$state/restart/kubewright-network"
}
