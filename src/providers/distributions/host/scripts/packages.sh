# shellcheck shell=sh
# Installs what lacking.sh finds to be missing.
# Given: use_proxy.
use_proxy
if command -v apt-get >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  # An install that was cut off blocks all later ones.
  dpkg --configure -a || true
  # A new machine's own first update holds a lock that apt does not wait for. A repository that is down is no failure.
  for _ in $(seq 120); do
    said=$(apt-get -q update 2>&1) || case $said in *'Could not get lock'*) sleep 5 && continue ;; esac
    break
  done
  printf '%s\n' "$said"
  lacking | xargs -r apt-get -qy -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold \
    --no-install-recommends install ca-certificates
elif command -v apk >/dev/null; then
  lacking | sed s/containernetworking-plugins/cni-plugins/ | xargs -r apk add -q --no-cache ca-certificates
elif command -v zypper >/dev/null; then
  lacking | sed 's/containernetworking-plugins/cni-plugins/; s/^conntrack$/conntrack-tools/; s/^apparmor$/apparmor-parser/' |
    ZYPP_LOCK_TIMEOUT=300 xargs -r zypper -qn install --no-recommends ca-certificates
else
  for package in $(lacking); do
    case $package in
      conntrack) dnf -qy install conntrack-tools ;;
      iproute2) dnf -qy install iproute ;;
      containerd) dnf -qy install containerd || dnf -qy install containerd.io ;;
      *) dnf -qy install "$package" ;;
    esac
  done
fi
[ -z "$(lacking)" ] || refuse "still missing after installing: $(lacking | xargs)"
