# shellcheck shell=sh disable=SC2154
# Fetches a release without using it. Given: version, config (if the images are to be pulled), artifacts.
program() { # NAME SHA256 URL
  download "$2" "$3"
  chmod 755 "$downloads/$2"
  mv "$downloads/$2" "$state/staged/$1"
  echo "staged $1 $version"
}

rm -rf "$state/staged"
mkdir "$state/staged"
artifacts
if [ -n "$config" ]; then
  put "$run/kubeadm.yaml" 600 "$config"
  trap 'rm -f "$run/kubeadm.yaml"' EXIT
  "$state/staged/kubeadm" config images pull --config "$run/kubeadm.yaml"
fi
rm -rf "$downloads"
sync "$state/staged"/*
note staged/version "$version"
