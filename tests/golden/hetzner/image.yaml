# A pool is to have another image.
patch:
  - {op: add, path: /spec/pools/1/hetzner/image, value: ubuntu-24.04}
