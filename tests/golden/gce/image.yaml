# A pool is to have another image.
patch:
  - {op: add, path: /spec/pools/1/gce/image, value: ubuntu-os-cloud/ubuntu-2404-lts-amd64}
