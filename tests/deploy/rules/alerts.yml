# In each case whatever is named "bad" must fire, and nothing else.
rule_files: [../../../deploy/prometheus/jvmpulse.rules.yml]
tests:
  - name: throttling
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="bad"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="good"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="idle"}', values: 1x30}
      - {series: 'jvmpulse_cgroup_cpu_periods_total{target="bad"}', values: 0+600x30}
      - {series: 'jvmpulse_cgroup_cpu_periods_total{target="good"}', values: 0+600x30}
      - {series: 'jvmpulse_cgroup_cpu_periods_total{target="idle"}', values: 9x30}
      - {series: 'jvmpulse_cgroup_cpu_throttled_periods_total{target="bad"}', values: 0+300x30}
      - {series: 'jvmpulse_cgroup_cpu_throttled_periods_total{target="good"}', values: 0+120x30}
      - {series: 'jvmpulse_cgroup_cpu_throttled_periods_total{target="idle"}', values: 9x30}
    alert_rule_test:
      - {alertname: JvmCpuThrottled, eval_time: 9m}
      - alertname: JvmCpuThrottled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: bad}
            exp_annotations:
              summary: The JVM is held back by its CPU quota.
              incident_url: http:///#bad?finding=cpu_throttled
              description: bad is throttled in 50% of its quota periods.

  - name: CPU forecast
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="bad"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="good"}', values: 1x30}
      - {series: 'jvmpulse_process_cpu_entitlement_cores{target="bad"}', values: 2x30}
      - {series: 'jvmpulse_process_cpu_entitlement_cores{target="good"}', values: 4x30}
      - {series: 'jvmpulse_process_cpu_forecast_cores{target="bad", horizon="1m", estimate="upper"}', values: 2.5x30}
      - {series: 'jvmpulse_process_cpu_forecast_cores{target="good", horizon="1m", estimate="upper"}', values: 2.5x30}
      - {series: 'jvmpulse_process_cpu_forecast_cores{target="good", horizon="5s", estimate="upper"}', values: 5x30}
    alert_rule_test:
      - {alertname: JvmCpuForecastOverEntitlement, eval_time: 14m}
      - alertname: JvmCpuForecastOverEntitlement
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: bad}
            exp_annotations:
              summary: The JVM is about to need more CPU than it may use.
              incident_url: http:///#bad?finding=cpu_throttled
              description: bad may need 125% of its CPU entitlement in the next minute.

  - name: a pinned thread, named by the JVM's pod and not the DaemonSet's
    interval: 1m
    input_series:
      - series: 'jvmpulse_target_service_info{pod="exporter", target="bad", service="shop", namespace="sales", exported_pod="shop-1", container="app"}'
        values: 1x30
      - {series: 'jvmpulse_thread_duty_cycle_ratio{pod="exporter", target="bad", pool="spin", stat="max"}', values: 0.99x30}
      - {series: 'jvmpulse_thread_duty_cycle_ratio{pod="exporter", target="bad", pool="spin", stat="mean"}', values: 0.2x30}
      - {series: 'jvmpulse_thread_duty_cycle_ratio{pod="exporter", target="bad", pool="burst", stat="max"}', values: 1x13 0.1 1x15}
    alert_rule_test:
      - alertname: JvmThreadPinned
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, pool: spin, namespace: sales, pod: shop-1, container: app}
            exp_annotations:
              summary: One thread of the JVM never rests.
              incident_url: http:///#bad?finding=thread_runaway,thread_pinned
              description: A thread of spin in shop is on a CPU 99% of the time.

  - name: GC overhead
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="bad"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="good"}', values: 1x30}
      - {series: 'jvmpulse_gc_pause_seconds_sum{target="bad", kind="young"}', values: 0+4.5x30}
      - {series: 'jvmpulse_gc_pause_seconds_sum{target="bad", kind="full"}', values: 0+4.5x30}
      - {series: 'jvmpulse_gc_pause_seconds_sum{target="good", kind="young"}', values: 0+4.5x30}
    alert_rule_test:
      - alertname: JvmGcOverhead
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: bad}
            exp_annotations:
              summary: The JVM spends too much time in GC pauses.
              incident_url: http:///#bad?finding=gc_overhead
              description: bad is paused 15% of the time.

  - name: the pause forecast, against G1's goal or else 200 ms
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="bad"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="bad-without-goal"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="lenient"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="idle"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="batch"}', values: 1x30}
      - {series: 'jvmpulse_target_info{target="batch", gc="parallel"}', values: 1x30}
      - {series: 'jvmpulse_gc_pause_forecast_seconds{target="batch", kind="any", estimate="upper"}', values: 0.9x30}
      - {series: 'jvmpulse_gc_pause_seconds_count{target="batch", kind="young"}', values: 0+1x30}
      - {series: 'jvmpulse_g1_pause_goal_seconds{target="bad"}', values: 0.05x30}
      - {series: 'jvmpulse_g1_pause_goal_seconds{target="lenient"}', values: 0.5x30}
      - {series: 'jvmpulse_gc_pause_forecast_seconds{target="bad", kind="any", estimate="upper"}', values: 0.08x30}
      - {series: 'jvmpulse_gc_pause_forecast_seconds{target="bad-without-goal", kind="any", estimate="upper"}', values: 0.3x30}
      - {series: 'jvmpulse_gc_pause_forecast_seconds{target="lenient", kind="any", estimate="upper"}', values: 0.3x30}
      - {series: 'jvmpulse_gc_pause_forecast_seconds{target="idle", kind="any", estimate="upper"}', values: 0.3x30}
      - {series: 'jvmpulse_gc_pause_seconds_count{target="bad", kind="young"}', values: 0+1x30}
      - {series: 'jvmpulse_gc_pause_seconds_count{target="bad-without-goal", kind="young"}', values: 0+1x30}
      - {series: 'jvmpulse_gc_pause_seconds_count{target="lenient", kind="young"}', values: 0+1x30}
      - {series: 'jvmpulse_gc_pause_seconds_count{target="idle", kind="young"}', values: 7x30}
    alert_rule_test:
      - alertname: JvmPauseForecastOverGoal
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: bad}
            exp_annotations:
              summary: The JVM's next pause may miss its goal.
              incident_url: http:///#bad
              description: The next pause of bad may take 80ms.
          - exp_labels: {severity: warning, target: bad-without-goal, service: bad-without-goal}
            exp_annotations:
              summary: The JVM's next pause may miss its goal.
              incident_url: http:///#bad-without-goal
              description: The next pause of bad-without-goal may take 300ms.

  - name: evacuation failures, but not those from before the exporter's start
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="bad"}', values: 1x40}
      - {series: 'jvmpulse_collector_state{target="good"}', values: 1x40}
      - {series: 'jvmpulse_gc_evacuation_failures_total{target="bad"}', values: 0x17 3x22}
      - {series: 'jvmpulse_gc_evacuation_failures_total{target="good"}', values: _x17 5x22}
    alert_rule_test:
      - alertname: JvmEvacuationFailures
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: bad}
            exp_annotations:
              summary: The collector could not move live objects.
              incident_url: http:///#bad?finding=heap_full,heap_growing
              description: bad had about 3 failed evacuations in 15 minutes.
      - {alertname: JvmEvacuationFailures, eval_time: 35m}

  - name: the heap pages once its finding is critical
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="bad"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="good"}', values: 1x30}
      - {series: 'jvmpulse_heap_exhaustion_seconds{target="bad"}', values: 2400-60x30}
      - {series: 'jvmpulse_heap_exhaustion_seconds{target="good"}', values: 600x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="heap_growing", severity="critical"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="good", finding="heap_growing", severity="warning"}', values: 1x30}
    alert_rule_test:
      - alertname: JvmHeapRunningOut
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: bad, finding: heap_growing}
            exp_annotations:
              summary: The JVM's live heap is growing toward its maximum.
              incident_url: http:///#bad?finding=heap_growing
              description: At this rate bad runs out of heap in 30m 0s.

  - name: a collector that fails, but not one that lacks its source
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="bad", collector="threads", state="failed", reason="blocked"}', values: 1x30}
      - {series: 'jvmpulse_collector_state{target="good", collector="g1", state="unavailable", reason="no_gc_log"}', values: 1x30}
    alert_rule_test:
      - alertname: JvmpulseCollectorFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, collector: threads, state: failed, reason: blocked}
            exp_annotations:
              summary: One of jvmpulse's collectors is failing.
              incident_url: http:///#bad
              description: "threads fails for bad: blocked."

  - name: jvmpulse is down, but not another exporter
    interval: 1m
    input_series:
      - {series: 'up{instance="bad"}', values: 1 0x20}
      - {series: 'up{instance="good"}', values: 1 0x20}
      - {series: 'jvmpulse_build_info{instance="bad"}', values: 1 stale}
    alert_rule_test:
      - alertname: JvmpulseDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: jvmpulse cannot be scraped, so its alerts cannot fire.
              incident_url: http://bad/
              description: bad does not answer.

  - name: a stale snapshot
    interval: 1m
    input_series:
      - {series: 'jvmpulse_snapshot_age_seconds{instance="bad"}', values: 0+60x10}
      - {series: 'jvmpulse_snapshot_age_seconds{instance="good"}', values: 50x10}
      - {series: 'jvmpulse_sample_interval_seconds{instance="bad"}', values: 1x10}
      - {series: 'jvmpulse_sample_interval_seconds{instance="good"}', values: 60x10}
    alert_rule_test:
      - alertname: JvmpulseSnapshotStale
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: jvmpulse answers scrapes with old values.
              incident_url: http://bad/
              description: bad last sampled 5m 0s ago.

  - name: a refused configuration
    interval: 1m
    input_series:
      - {series: 'jvmpulse_config_last_reload_successful{instance="bad"}', values: 1 0x20}
      - {series: 'jvmpulse_config_last_reload_successful{instance="good"}', values: 1 0x5 1x15}
    alert_rule_test:
      - alertname: JvmpulseReloadFailed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations:
              summary: jvmpulse refused its new configuration.
              incident_url: http://bad/
              description: bad runs on its old configuration, and would not start again.
