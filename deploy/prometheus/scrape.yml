# A job for a Prometheus in the cluster that has no Operator. It finds the DaemonSet and every sidecar by the name of
# their port, so use it in place of a job for prometheus.io/* annotations, not beside one (docs/kubernetes.md).
scrape_configs:
  - job_name: jvmpulse
    # So that a JVM's namespace and pod are not taken for the exporter's.
    honor_labels: true
    kubernetes_sd_configs:
      - role: pod
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: jvmpulse, action: keep}
      - {source_labels: [__meta_kubernetes_pod_phase], regex: Succeeded|Failed, action: drop}
      - {source_labels: [__meta_kubernetes_namespace], target_label: namespace}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: pod}
      - {source_labels: [__meta_kubernetes_pod_node_name], target_label: node}

    # For the drop-in names alone (docs/drop-in.md). These suit any job, also outside Kubernetes, and the chart's
    # PodMonitor for the DaemonSet is made from them.
    metric_relabel_configs:
      # Without honor_labels, what --metrics.drop-in-labels gives arrives as exported_*.
      - source_labels: [__name__, exported_instance]
        regex: (?:jvm|process|system)_\w+;(.+)
        target_label: instance
      - source_labels: [__name__, exported_application]
        regex: (?:jvm|process|system)_\w+;(.+)
        target_label: application
      - source_labels: [__name__, exported_namespace]
        regex: (?:jvm|process|system)_\w+;(.+)
        target_label: namespace
      - source_labels: [__name__, exported_pod]
        regex: (?:jvm|process|system)_\w+;(.+)
        target_label: pod
      - source_labels: [__name__, exported_container]
        regex: (?:jvm|process|system)_\w+;(.+)
        target_label: container
      # An instance that is not yet NAMESPACE/POD/TARGET becomes ADDRESS/TARGET.
      - source_labels: [__name__, instance, target]
        regex: (?:jvm|process|system)_\w+;([^/;]*(?:/[^/;]*)?);(.+)
        target_label: instance
        replacement: $1/$2
      - source_labels: [__name__, application, target]
        regex: (?:jvm|process|system)_\w+;;(.+)
        target_label: application
