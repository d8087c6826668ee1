web:
  listen-address: [":10147"]
  telemetry-path: /metrics
target:
  pid: []
  match: []
  rules:
    - match: 'shop\.jar'
      name: shop
      cores: 1500m
      gc-log: /var/log/shop/gc*.log
gc-log: []
sample:
  interval: 1s
first-sample: omit
entitlement:
  cores: 2
  hypervisor-cores: 4
threads:
  max-pools: 64
  rules:
    - match: '^kafka-(\w+)'
      pool: 'kafka-\1'
    - match: '^jemalloc'
      role: vm
forecast:
  alpha: 0.3
  sigma: 0.5
  coverage: 0.95
collector:
  client_java: false
path:
  procfs: /proc
  sysfs: /sys
log:
  level: info
  format: text
