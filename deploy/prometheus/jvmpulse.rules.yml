# Each alert has an entry in docs/runbook.md. A JVM is identified by job, instance and target.
groups:
  - name: jvmpulse.recording
    rules:
      # 1 for each JVM, with its namespace, pod and container. A DaemonSet's series carry the exporter's pod, so
      # the JVM's is looked up in kube-state-metrics: by container id, else by pod uid. Without a match the
      # scrape's own labels stand, which are right for a sidecar.
      - record: target:jvmpulse_location:info
        expr: |
          group by (job, instance, target, namespace, pod, container) (
              jvmpulse_target_container_info{container_id!=""}
            * on (container_id) group_left (namespace, pod, container)
              group by (container_id, namespace, pod, container) (
                label_replace(kube_pod_container_info{container_id!=""}, "container_id", "$1", "container_id", ".+://(.+)")
              )
            or on (job, instance, target)
              jvmpulse_target_container_info{pod_uid!=""}
            * on (pod_uid) group_left (namespace, pod, container)
              group by (pod_uid, namespace, pod) (label_replace(kube_pod_info{uid!=""}, "pod_uid", "$1", "uid", "(.+)"))
            or on (job, instance, target)
              jvmpulse_collector_state{target!=""}
          )

      - record: target:jvmpulse_process_cpu_seconds:rate5m
        expr: |
          sum without (mode) (rate(jvmpulse_process_cpu_seconds_total[5m]))
          * on (job, instance, target) group_left (namespace, pod, container) target:jvmpulse_location:info

      - record: target:jvmpulse_cpu_seconds_per_entitled:ratio_rate5m
        expr: |
          target:jvmpulse_process_cpu_seconds:rate5m
          / on (job, instance, target) group_left () rate(jvmpulse_process_cpu_entitled_seconds_total[5m])

      - record: target:jvmpulse_throttled_per_period:ratio_rate5m
        expr: |
          rate(jvmpulse_cgroup_cpu_throttled_periods_total[5m]) / (rate(jvmpulse_cgroup_cpu_periods_total[5m]) > 0)
          * on (job, instance, target) group_left (namespace, pod, container) target:jvmpulse_location:info

      # From the GC log, else from the JVM's own totals.
      - record: target:jvmpulse_gc_pause_seconds:rate5m
        expr: |
          (
            sum without (kind) (rate(jvmpulse_gc_pause_seconds_sum[5m]))
            or sum without (kind) (rate(jvmpulse_gc_collection_seconds_total[5m]))
          )
          * on (job, instance, target) group_left (namespace, pod, container) target:jvmpulse_location:info

  - name: jvmpulse.jvm
    rules:
      - alert: JvmCpuThrottled
        expr: target:jvmpulse_throttled_per_period:ratio_rate5m > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The JVM is held back by its CPU quota.
          description: "{{ $labels.target }} is throttled in {{ $value | humanizePercentage }} of its quota periods."

      # Use cannot pass a hard limit, so a forecast that learns from it may stay just below.
      - alert: JvmCpuForecastOverEntitlement
        expr: |
          max without (horizon, estimate) (jvmpulse_process_cpu_forecast_cores{horizon="1m", estimate="upper"})
          / jvmpulse_process_cpu_entitlement_cores
          * on (job, instance, target) group_left (namespace, pod, container) target:jvmpulse_location:info
          > 0.98
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The JVM is about to need more CPU than it may use.
          description: "{{ $labels.target }} may need {{ $value | humanizePercentage }} of its CPU entitlement in the next minute."

      - alert: JvmThreadPinned
        expr: |
          max without (stat) (jvmpulse_thread_duty_cycle_ratio{stat="max"})
          * on (job, instance, target) group_left (namespace, pod, container) target:jvmpulse_location:info
          > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One thread of the JVM never rests.
          description: "A thread of {{ $labels.pool }} in {{ $labels.target }} is on a CPU {{ $value | humanizePercentage }} of the time."

      - alert: JvmGcOverhead
        expr: target:jvmpulse_gc_pause_seconds:rate5m > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The JVM spends too much time in GC pauses.
          description: "{{ $labels.target }} is paused {{ $value | humanizePercentage }} of the time."

      # The goal is G1's own where the log states it, else 200 ms, which is G1's default. A forecast moves only
      # with a pause, so an idle JVM's is left out.
      - alert: JvmPauseForecastOverGoal
        expr: |
          (
              max without (kind, estimate) (jvmpulse_gc_pause_forecast_seconds{kind="any", estimate="upper"})
            > on (job, instance, target) group_left ()
              (jvmpulse_g1_pause_goal_seconds or on (job, instance, target) 0.2 * target:jvmpulse_location:info)
          )
          * on (job, instance, target) group_left (namespace, pod, container) target:jvmpulse_location:info
          and on (job, instance, target) increase(jvmpulse_gc_pause_seconds_count[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The JVM's next pause may miss its goal.
          description: "The next pause of {{ $labels.target }} may take {{ $value | humanizeDuration }}."

      - alert: JvmEvacuationFailures
        expr: |
          increase(jvmpulse_gc_evacuation_failures_total[15m])
          * on (job, instance, target) group_left (namespace, pod, container) target:jvmpulse_location:info
          > 0
        labels: {severity: warning}
        annotations:
          summary: The collector could not move live objects.
          description: '{{ $labels.target }} had about {{ $value | printf "%.0f" }} failed evacuations in 15 minutes.'

      - alert: JvmHeapRunningOut
        expr: |
          jvmpulse_heap_exhaustion_seconds
          * on (job, instance, target) group_left (namespace, pod, container) target:jvmpulse_location:info
          < 3600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The JVM's live heap is growing toward its maximum.
          description: "At this rate {{ $labels.target }} runs out of heap in {{ $value | humanizeDuration }}."

  - name: jvmpulse.exporter
    rules:
      - alert: JvmpulseCollectorFailing
        expr: jvmpulse_collector_state{state="failed"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One of jvmpulse's collectors is failing.
          description: '{{ $labels.collector }} fails for {{ or $labels.target "the machine" }}: {{ $labels.reason }}.'

      - alert: JvmpulseSnapshotStale
        expr: jvmpulse_snapshot_age_seconds > jvmpulse_sample_interval_seconds + 30
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: jvmpulse answers scrapes with old values.
          description: "{{ $labels.instance }} last sampled {{ $value | humanizeDuration }} ago."

      - alert: JvmpulseReloadFailed
        expr: jvmpulse_config_last_reload_successful == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: jvmpulse refused its new configuration.
          description: "{{ $labels.instance }} runs on its old configuration, and would not start again."
