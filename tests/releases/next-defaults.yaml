
# A revision that no release has: tests/integration/releases/defaults.rs runs a build to which it has been added.
- hetzner: {image: ubuntu-24.04}
  config:
    kubeadm:
      kubeletConfiguration: {maxPods: 123}
