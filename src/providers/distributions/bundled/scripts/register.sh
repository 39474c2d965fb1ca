# shellcheck shell=sh disable=SC2154
# Given: ticket (if a node without a Node is not let in again).
stop_service "$service"
[ -z "$ticket" ] || admit
start_node
