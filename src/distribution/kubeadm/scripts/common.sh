# shellcheck shell=sh disable=SC2034
# What every step may use.
state=/var/lib/kubewright
run=/run/kubewright
bin=/usr/local/bin

# Ends the step with an error that trying again will not mend.
refuse() { # MESSAGE
  echo "$1"
  exit 65
}

has_sum() { # FILE SHA256
  [ -e "$1" ] && [ "$(sha256sum <"$1")" = "$2  -" ]
}

# Replaces a file whole or not at all. The dot hides the new one from the kubelet meanwhile.
put() { # PATH MODE CONTENT
  mkdir -p "${1%/*}/"
  (umask 077 && printf %s "$3" >"${1%/*}/.kubewright-new")
  chmod "$2" "${1%/*}/.kubewright-new"
  mv -fT "${1%/*}/.kubewright-new" "$1"
}

note() { # NAME LINE
  put "$state/$1" 600 "$2
"
}

# No job lasts as long as these marks are kept.
note_errand() { # JOB
  note "errands/$1" ""
  sync "$state/errands/$1" "$state/errands" "$state"
  find "$state/errands" -type f -mtime +30 -delete
}

# Notes a path as ours to remove at reset, and keeps what was there before.
manage() { # PATH
  grep -qsxF -- "$1" "$state/managed" && return
  if [ -e "$1" ] || [ -L "$1" ]; then
    mkdir -p "$state/originals${1%/*}"
    cp -a "$1" "$state/originals$1"
  fi
  printf '%s\n' "$1" >>"$state/managed"
}

# Marks a service for restart before its file changes, so that a crash in between leaves the restart still due.
write_file() { # PATH MODE CONTENT READER
  [ ! -d "$1" ] || refuse "$1 is a directory"
  manage "$1"
  [ -z "$4" ] || put "$state/restart/$4" 600 ""
  put "$1" "$2" "$3"
  printf 'wrote %s\n' "$1"
}

# Keeps a copy of what kubeadm wrote, against which later edits show as drift.
seal() {
  rm -rf "$state/sealed"
  set --
  for path in /var/lib/kubelet/config.yaml /var/lib/kubelet/kubeadm-flags.env \
    /etc/kubernetes/manifests/etcd.yaml /etc/kubernetes/manifests/kube-apiserver.yaml \
    /etc/kubernetes/manifests/kube-controller-manager.yaml /etc/kubernetes/manifests/kube-scheduler.yaml; do
    [ -e "$path" ] || continue
    mkdir -p "$state/sealed${path%/*}"
    cp -p "$path" "$state/sealed$path"
    set -- "$@" "$path"
  done
  sha256sum "$@" >"$state/sealed/sums"
}

# Between these two, the host counts as half-joined, also after a power cut.
begin_change() {
  : >"$state/unfinished"
  sync "$state/unfinished" "$state/claim" "$state"
}

end_change() {
  rm -f "$state/unfinished"
  sync "$state"
}

# An adopted host that joins afresh is set up like any other. Its old pod network names a range that it has lost.
end_adoption() {
  [ -e "$state/adopted" ] || return 0
  [ ! -d /etc/cni/net.d ] || find /etc/cni/net.d -maxdepth 1 -type f -delete
  rm "$state/adopted"
}
