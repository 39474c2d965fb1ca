"""What the stand-ins for k0s, k3s and RKE2 share. See docs/lab.md."""
