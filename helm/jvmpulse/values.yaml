# daemonset: one exporter on each node, which watches every JVM there.
# sidecar:   a Deployment of app.image with the exporter beside it.
# none:      no workload; your own chart includes the sidecar (README.md).
mode: daemonset

image:
  repository: jvmpulse  # build it from the Dockerfile, and push it to your registry
  tag: ""               # the chart's appVersion when empty
  pullPolicy: IfNotPresent
imagePullSecrets: []
fullnameOverride: ""

port: 10147
# The content of the exporter's configuration file. A change rolls the pods.
config: {}
extraArgs: []
# jvmpulse reads the JVM's memory wherever the kernel allows it: deadlocks, pools, direct memory and the code
# cache. This gives a sidecar the right to, with daemonset.securityContext in place of its own.
readMemory: false
# Lets jvmpulse sample running threads, for CPU profiles and to name a runaway loop. The stacks of waiting threads
# need no more than readMemory. This adds a capability, and gives a sidecar daemonset.securityContext too.
profiling:
  enabled: false
  # SYS_ADMIN where kernel.perf_event_paranoid is above 2, as on Debian and Ubuntu, and before Linux 5.9. That
  # is close to root on the node: prefer to set the sysctl to 2.
  capability: PERFMON

# The record of findings, exits and charts, which outlives the JVM and the exporter: docs/record.md.
storage:
  enabled: true
  maxSize: 256Mi  # in Mi or Gi; an emptyDir's limit is a quarter and 64Mi more
  retention: 14d
  # The DaemonSet's folder on each node; /var/lib/jvmpulse-pods/NAMESPACE_NAME when empty. One that does not run as
  # root gets an emptyDir, unless you name a folder that its user may write.
  hostPath: ""
  # Any other source for the volume, such as {persistentVolumeClaim: {claimName: shop-record}}. One pod can use it.
  volume: {}

web:
  # A Secret with tls.crt and tls.key, as cert-manager writes it. A renewal needs no restart.
  tlsSecret: ""
  # Admit only clients with a certificate from that Secret's ca.crt.
  requireClientCertificate: false
  minVersion: TLS12
  # User name to bcrypt hash: htpasswd -nBC 10 "" | tr -d ':\n'
  basicAuthUsers: {}

daemonset:
  # Mounts the node's /var/log/pods and /var/log/containers read-only. They name each JVM's pod, and hold the
  # GC logs that go to standard output.
  podLogs: true
  # Where the runtime is Docker, those are links into /var/lib/docker/containers. Mounting that folder also
  # shows every container's configuration to the exporter.
  dockerLogs: false
  # Mounts the node's /sys/fs/cgroup read-only. On cgroup v2 only the pod's cgroup still tells of an OOM kill once
  # the container has gone.
  cgroups: true
  # Added to `tolerations`, so that the JVMs of tainted nodes are watched too. Set [] to keep off those nodes.
  tolerations:
    - {effect: NoSchedule, operator: Exists}
  # Gives the drop-in names, jvm_* and process_*, each JVM's own instance, application, namespace and pod.
  dropInLabels: true
  # docs/kubernetes.md has the measurements. No CPU limit: a throttled exporter samples late.
  resources:
    requests: {cpu: 20m, memory: 112Mi}
    limits: {memory: 256Mi}
  securityContext:
    runAsUser: 0  # Kubernetes gives added capabilities to no other user
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    seccompProfile: {type: RuntimeDefault}
    capabilities:
      drop: [ALL]
      # These open the JVMs' files, and with them the memory of other processes: see docs/security.md.
      add: [SYS_PTRACE, DAC_READ_SEARCH]
    # Under AppArmor, for JVMs of the node or of privileged pods: appArmorProfile: {type: Unconfined}
    # Under SELinux: seLinuxOptions: {type: spc_t}, or control_t on Bottlerocket

sidecar:
  # A native sidecar starts before the JVM, stops after it and lets Jobs complete. Set false before
  # Kubernetes 1.29.
  native: true
  # The quality-of-service class that the pod must keep. When empty it follows from app.resources, and in your own
  # chart it is Guaranteed, which keeps a Burstable pod's class too.
  podClass: ""
  # For a Burstable pod. In a Guaranteed one the limits are the requests too, with 100m of CPU unless you set a
  # limit. In a BestEffort one there are none, unless you change these.
  resources:
    requests: {cpu: 5m, memory: 56Mi}
    limits: {memory: 96Mi}
  securityContext:
    runAsNonRoot: true
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    seccompProfile: {type: RuntimeDefault}
    capabilities: {drop: [ALL]}

# The Java service of mode: sidecar.
app:
  image: ""
  replicas: 1
  # For both containers. The JVM publishes its counters only if its image's /etc/passwd has this uid.
  uid: 1000
  gid: 1000
  command: []
  args: []
  env: []
  ports: []
  resources: {}
  volumes: []
  volumeMounts: []
  securityContext:
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
  # Any other fields of the container, such as probes and envFrom.
  extra: {}

# Has the JVM write a detailed GC log to a volume that it shares with the sidecar. Pauses need no log; G1's
# cost model and copy/scan do.
gcLog:
  enabled: false
  # Only the java launcher reads this variable, so jcmd in the container leaves the log alone.
  # Java 8 needs JAVA_TOOL_OPTIONS, and its own flags; Java 11 warns of gc+refine+stats and goes on.
  variable: JDK_JAVA_OPTIONS
  flags: "-Xlog:gc*,gc+ergo+cset=trace,gc+refine+stats=debug,gc+plab=debug,gc+phases=debug\
    :file=/var/log/jvm/gc.log:time,uptime,level,tags:filecount=3,filesize=20m"
  sizeLimit: 128Mi

podLabels: {}
podAnnotations: {}
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
# Without a nodeAffinity here, the DaemonSet keeps off Fargate and virtual nodes, which cannot run it.
affinity: {}
priorityClassName: ""

# prometheus.io/* annotations on the pods.
scrapeAnnotations: true
# Puts them on a headless Service instead, for pods whose application needs the pod's annotations for itself.
# The application's prometheus.io/port in podAnnotations does so too.
scrapeService: false

# These two need the Prometheus Operator, which picks them by their labels.
podMonitor:
  enabled: false
  labels: {}
  interval: 15s
  # Any other fields of the endpoint, such as tlsConfig and basicAuth.
  endpoint: {}
prometheusRule:
  enabled: false
  labels: {}

# One ConfigMap for each dashboard, for Grafana's dashboard sidecar.
dashboards:
  enabled: false
  labels: {grafana_dashboard: "1"}
  annotations: {}

# Lets only these peers reach the exporter's port. app.ports stay open to all.
networkPolicy:
  enabled: false
  from:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
