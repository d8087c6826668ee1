rule_files: [../../../deploy/prometheus/jvmpulse.rules.yml]
tests:
  - name: a JVM has its own names whether or not labels are honoured, keeps them once ended, or gets the scrape's
    interval: 1m
    input_series:
      - series: 'jvmpulse_target_service_info{instance="n", namespace="mon", pod="ds", container="jvmpulse", service="svc", target="shop", exported_service="shop-api", exported_namespace="sales", exported_pod="shop-1", exported_container="app"}'
        values: 1x5
      - {series: 'jvmpulse_target_service_info{instance="n", target="moved", service="till", namespace="sales", pod="till-1"}', values: 1 1 stale}
      - {series: 'jvmpulse_target_service_info{instance="n", target="moved", service="till", namespace="sales", pod="till-2"}', values: _ _ 1 stale}
      - {series: 'jvmpulse_target_exits_total{instance="n", namespace="mon", pod="ds", target="moved", reason="killed"}', values: 0 0 1 2 2 2}
      - {series: 'jvmpulse_target_service_info{instance="n", target="forgotten", service="old"}', values: 1 stale}
      - {series: 'jvmpulse_target_exits_total{instance="n", target="forgotten", reason="killed"}', values: 0 1 stale}
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", target="shop", collector="a"}', values: 1x5}
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", target="log", collector="a"}', values: 1x5}
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", target="log", collector="b"}', values: 1x5}
      - {series: 'jvmpulse_collector_state{instance="n", namespace="mon", pod="ds", collector="machine"}', values: 1x5}
      - {series: 'jvmpulse_process_cpu_seconds_total{instance="n", namespace="mon", pod="ds", target="shop", mode="user"}', values: 0+45x5}
      - {series: 'jvmpulse_process_cpu_seconds_total{instance="n", namespace="mon", pod="ds", target="shop", mode="system"}', values: 0+15x5}
      - {series: 'jvmpulse_process_cpu_entitled_seconds_total{instance="n", namespace="mon", pod="ds", target="shop"}', values: 0+240x5}
    promql_expr_test:
      - expr: target:jvmpulse_location:info + 0
        eval_time: 5m
        exp_samples:
          - {labels: '{instance="n", target="shop", service="shop-api", namespace="sales", pod="shop-1", container="app"}', value: 1}
          - {labels: '{instance="n", target="moved", service="till", namespace="sales", pod="till-2"}', value: 1}
          - {labels: '{instance="n", target="log", service="log", namespace="mon", pod="ds"}', value: 1}
      - expr: target:jvmpulse_cpu_seconds_per_entitled:ratio_rate5m + 0
        eval_time: 5m
        exp_samples:
          - {labels: '{instance="n", target="shop", service="shop-api", namespace="sales", pod="shop-1", container="app"}', value: 0.25}

  - name: of two locations in view the newer counts, also where labels are not honoured or a JVM is only a log
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{pod="ds", target="shop", service="shop", exported_pod="shop-2"}', values: 1 1}
      - {series: 'jvmpulse_target_service_info{pod="ds", target="shop", service="shop", exported_pod="shop-1"}', values: _ _ 1 1}
      - {series: 'jvmpulse_collector_state{pod="ds-1", service="a", target="log"}', values: 1 1}
      - {series: 'jvmpulse_collector_state{pod="ds-2", service="a", target="log"}', values: _ _ 1 1}
      - {series: 'jvmpulse_collector_state{pod="ds-2", service="b", target="log"}', values: _ _ 1 1}
    promql_expr_test:
      - expr: target:jvmpulse_location:info + 0
        eval_time: 3m
        exp_samples:
          - {labels: '{target="shop", service="shop", pod="shop-1"}', value: 1}
          - {labels: '{target="log", service="log", pod="ds-2"}', value: 1}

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
          - {labels: '{target="logged", service="logged"}', value: 0.5}
          - {labels: '{target="unlogged", service="unlogged"}', value: 0.25}
