# The revisions of the defaults, from 1. Each is a merge patch of the one before.
# Clusters name theirs in `spec.defaults`, so a released one is never edited: add another.

- hetzner: {image: debian-13, spread: true, loadBalancerType: lb11}
  gce: {image: debian-cloud/debian-13, diskGb: 50}
  # By distribution. `spec.config` is merged over it, which replaces a list whole and cannot remove a key.
  config: {}

- network: {encapsulation: vxlan, mtuOfLink: true, watched: true}
  kubeadm: {pauseOfMinor: true, kubeletExtraArgs: true}
