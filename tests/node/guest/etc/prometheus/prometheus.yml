global: {scrape_interval: 5s, scrape_timeout: 5s}
scrape_configs:
  # Finds the pods by the chart's annotations. `exporter` is the pod that was scraped.
  - job_name: pods
    honor_labels: true
    kubernetes_sd_configs:
      - {role: pod, kubeconfig_file: /etc/kubernetes/kubeconfig}
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_annotation_prometheus_io_scrape, __meta_kubernetes_pod_container_port_name]
        regex: true;jvmpulse
        action: keep
      - source_labels: [__meta_kubernetes_pod_ip, __meta_kubernetes_pod_annotation_prometheus_io_port]
        separator: ":"
        target_label: __address__
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: exporter
    metric_relabel_configs: &unused
      - {source_labels: [__name__], regex: ".*(_bucket|_forecast_|_duration_).*", action: drop}
  - job_name: unit
    metric_relabel_configs: *unused
    static_configs:
      - {targets: ["127.0.0.1:10147"], labels: {exporter: unit}}
