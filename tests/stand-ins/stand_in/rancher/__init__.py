"""k3s and RKE2, which differ in little but names and ports."""
