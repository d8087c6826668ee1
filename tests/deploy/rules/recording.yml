rule_files: [../../../deploy/prometheus/jvmpulse.rules.yml]
tests:
  - name: a JVM is placed by container id, else by pod uid, else by the scrape's labels
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", target="shop", collector="a"}', values: 1x5}
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", target="new", collector="a"}', values: 1x5}
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", target="host", collector="a"}', values: 1x5}
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", target="host", collector="b"}', values: 1x5}
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", collector="machine"}', values: 1x5}
      - series: 'jvmpulse_target_container_info{instance="n", namespace="mon", pod="ds", container="jvmpulse", target="shop", pod_uid="u1", container_id="c1"}'
        values: 1x5
      - series: 'jvmpulse_target_container_info{instance="n", namespace="mon", pod="ds", container="jvmpulse", target="new", pod_uid="u2", container_id="c2"}'
        values: 1x5
      # Two replicas of kube-state-metrics, and a container that has no id yet.
      - {series: 'kube_pod_container_info{instance="k1", namespace="sales", pod="shop-1", container="app", container_id="containerd://c1"}', values: 1x5}
      - {series: 'kube_pod_container_info{instance="k2", namespace="sales", pod="shop-1", container="app", container_id="containerd://c1"}', values: 1x5}
      - {series: 'kube_pod_container_info{instance="k1", namespace="sales", pod="new-1", container="app"}', values: 1x5}
      - {series: 'kube_pod_info{instance="k1", namespace="sales", pod="shop-1", uid="u1"}', values: 1x5}
      - {series: 'kube_pod_info{instance="k1", namespace="sales", pod="new-1", uid="u2"}', values: 1x5}
      - {series: 'jvmpulse_process_cpu_seconds_total{instance="n", namespace="mon", pod="ds", target="shop", mode="user"}', values: 0+45x5}
      - {series: 'jvmpulse_process_cpu_seconds_total{instance="n", namespace="mon", pod="ds", target="shop", mode="system"}', values: 0+15x5}
      - {series: 'jvmpulse_process_cpu_entitled_seconds_total{instance="n", namespace="mon", pod="ds", target="shop"}', values: 0+240x5}
    promql_expr_test:
      - expr: target:jvmpulse_location:info + 0
        eval_time: 5m
        exp_samples:
          - {labels: '{instance="n", target="shop", namespace="sales", pod="shop-1", container="app"}', value: 1}
          - {labels: '{instance="n", target="new", namespace="sales", pod="new-1"}', value: 1}
          - {labels: '{instance="n", target="host", namespace="mon", pod="ds"}', value: 1}
      - expr: target:jvmpulse_cpu_seconds_per_entitled:ratio_rate5m + 0
        eval_time: 5m
        exp_samples:
          - {labels: '{instance="n", target="shop", namespace="sales", pod="shop-1", container="app"}', value: 0.25}

  - name: pause time comes from the log where there is one, and is not counted twice
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="logged"}', values: 1x5}
      - {series: 'jvmpulse_collector_state{target="unlogged"}', values: 1x5}
      - {series: 'jvmpulse_gc_pause_seconds_sum{target="logged", kind="young"}', values: 0+15x5}
      - {series: 'jvmpulse_gc_pause_seconds_sum{target="logged", kind="full"}', values: 0+15x5}
      - {series: 'jvmpulse_gc_collection_seconds_total{target="logged", kind="young"}', values: 0+45x5}
      - {series: 'jvmpulse_gc_collection_seconds_total{target="unlogged", kind="young"}', values: 0+15x5}
    promql_expr_test:
      - expr: target:jvmpulse_gc_pause_seconds:rate5m + 0
        eval_time: 5m
        exp_samples:
          - {labels: '{target="logged"}', value: 0.5}
          - {labels: '{target="unlogged"}', value: 0.25}
