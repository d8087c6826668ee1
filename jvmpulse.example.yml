# jvmpulse --config.file=jvmpulse.yml
#
# Every key is optional. Values shown are the defaults; keys that have none are commented out.
# Each key but "rules" is also a flag, with dots for the nesting (--sample.interval=1s), and a flag beats the file.
# SIGHUP reloads the file, except for web, storage, path and log.format.

web:
  listen-address: [":10147"]
  telemetry-path: /metrics
  # config.file: /etc/jvmpulse/web.yml    # TLS and passwords
  share-code: false    # stacks and profiles for every client, not only for local or signed-in ones

metrics:
  set: full    # or lean: about a quarter of the series, on which every shipped alert works
  drop-in-labels: false    # each JVM's instance, application, namespace and pod on jvm_* and process_*

# With neither pid nor match, every JVM is watched.
target:
  pid: []
  match: []    # regular expressions, sought in the process's name and command line
  exclude: []    # the same, for processes to leave alone
  names: command    # or service: what the label `target` is made from
  rules: []    # a name and settings for watched processes; the first rule that fits applies
  # rules:
  #   - match: 'shop\.jar'    # or pid: 4711
  #     name: shop
  #     cores: 1500m
  #     gc-log: /var/log/shop/gc*.log

# Only for logs that jvmpulse does not find by itself.
gc-log: []

# By default a JVM is probed every second, and sampled as often as its state calls for. This fixes the pace.
# sample:
#   interval: 1s

# What the load gauges show until they have a value: omit, zero or minus-one.
first-sample: omit

read-memory: true    # deadlocks, pools and more, wherever the kernel lets jvmpulse trace the JVM

# entitlement:
#   cores: 2               # take this as the limit, whatever the kernel says
#   hypervisor-cores: 4    # what the hypervisor grants this machine

# The record of findings, exits and charts. `storage: false` keeps none.
storage:
  # path: /var/lib/jvmpulse    # by default $STATE_DIRECTORY, else $XDG_STATE_HOME/jvmpulse
  max-size: 256MiB
  retention: 14d

sizing:
  min-window: 5m    # how long a load is watched, after start-up, before sizes are advised

threads:
  max-pools: 64    # per target; the rest become "other"
  rules: []        # the first that fits applies; a name is cut to 15 bytes without read-memory
  # rules:
  #   - match: '^kafka-(\w+)'
  #     pool: 'kafka-\1'
  #   - match: '^jemalloc'
  #     role: vm    # gc, jit, vm or app

forecast:
  alpha: 0.3        # weight of the newest sample in "expected"
  sigma: 0.5        # deviations that "planning" adds
  coverage: 0.95    # share of values that "upper" aims to cover

# `jvmpulse --help` lists the collectors. All but these are on.
collector:
  client_java: false
  micrometer: false

path:
  procfs: /proc
  sysfs: /sys
  logs: /var/log    # the node's containers/ and pods/

log:
  level: info     # debug, info, warn or error
  format: text    # or json
