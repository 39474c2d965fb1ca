# A pool is to have larger disks and a script.
patch:
  - {op: add, path: /spec/pools/1/gce/diskGb, value: 100}
  - {op: add, path: /spec/pools/1/gce/startupScript, value: echo hello}
