# shellcheck shell=sh disable=SC2154
path_of() { # NAME
  # On an imported host, the unit of a packaged kubelet names this one.
  if [ "$1" = kubelet ] && [ -x /usr/bin/kubelet ] && [ ! -e "$bin/kubelet" ]; then
    echo /usr/bin/kubelet
  else
    echo "$bin/$1"
  fi
}

image() { # NAME SHA256 URL
  download "$2" "$3"
  ctr -n k8s.io images import "$downloads/$2" >/dev/null
  rm "$downloads/$2"
  echo "imported $1"
}
