# shellcheck shell=sh disable=SC2154
# Has a release's own programs read the settings, and changes nothing. Given: version, config, check_all_flags.
check_flags() { # PROGRAM FLAG...
  image=$(echo "$images" | grep "/$1:")
  # One that has yet to be pulled is judged when it starts.
  ctr -n k8s.io images list -q | grep -qxF "$image" || return 0
  clear_container kubewright-check
  said=$(ctr -n k8s.io run --rm "$image" kubewright-check "$@" --version 2>&1 </dev/null) && return
  case $said in ctr:*) echo "$said" && exit 1 ;; esac
  refuse "$1 refuses spec.config: $(echo "$said" | grep -m 1 -E '^Error: |command failed|^flag provided|^invalid ' || echo "$said" | tail -n 1)"
}

[ "$(cat "$state/staged/version" 2>/dev/null)" != "$version" ] || PATH=$state/staged:$PATH
put "$run/kubeadm.yaml" 600 "$config"
trap 'rm -f "$run/kubeadm.yaml"' EXIT
said=$(kubeadm config validate --config "$run/kubeadm.yaml" 2>&1) ||
  refuse "kubeadm refuses spec.config: $(echo "$said" | grep -v -e '^[IW][0-9]' -e '^To see the stack' | tr '\n' ' ')"
images=$(kubeadm config images list --config "$run/kubeadm.yaml" 2>/dev/null)
check_all_flags
