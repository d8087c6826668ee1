# Each alert has an entry in docs/runbook.md. A JVM is identified by job, instance and target.
# `incident_url` opens its incident on the status page, at the address that Prometheus scrapes.
#
# One JVM can have two series of a metric. A restart of Prometheus leaves those that ended meanwhile in view for five
# minutes, recorded ones too, and a range may span a change of the scrape's labels. A single duplicate would fail a
# join for every JVM, so each join
# - takes the newest location: `topk by (…) (1, timestamp(…)) ^ 0`, which is 1;
# - first drops from its other side the labels that it will set: `max without (service, namespace, pod, container)`.
groups:
  - name: jvmpulse.recording
    rules:
      # 1 for each JVM, with its service, namespace, pod and container, from the first of these that it has:
      # - its own names. Without honor_labels, Prometheus calls those that clash with the scrape's exported_*;
      # - those that it last had, for as long as its exits are counted;
      # - the scrape's labels, and its target's name as the service.
      - record: target:jvmpulse_location:info
        expr: |
          group by (job, instance, target, service, namespace, pod, container) (
            label_replace(label_replace(label_replace(label_replace(
              topk by (job, instance, target) (1, timestamp(jvmpulse_target_service_info)),
              "service", "$1", "exported_service", "(.+)"),
              "namespace", "$1", "exported_namespace", "(.+)"),
              "pod", "$1", "exported_pod", "(.+)"),
              "container", "$1", "exported_container", "(.+)")
            or on (job, instance, target)
              topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info))
              and on (job, instance, target) jvmpulse_target_exits_total
            or on (job, instance, target)
              label_replace(
                topk by (job, instance, target)
                  (1, timestamp(jvmpulse_collector_state{target!=""}) or timestamp(jvmpulse_target_exits_total)),
                "service", "$1", "target", "(.+)")
          )

      # Alerts on this take their severity from the finding. The subject is left out, so that a new one does not
      # start an alert anew; their descriptions look it up.
      - record: target:jvmpulse_finding:info
        expr: |
          max without (subject, service, namespace, pod, container) (jvmpulse_finding_info)
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0

      - record: target:jvmpulse_process_cpu_seconds:rate5m
        expr: |
          max without (service, namespace, pod, container) (sum without (mode) (rate(jvmpulse_process_cpu_seconds_total[5m])))
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0

      - record: target:jvmpulse_cpu_seconds_per_entitled:ratio_rate5m
        expr: |
          max without (service, namespace, pod, container) (
            sum without (mode) (rate(jvmpulse_process_cpu_seconds_total[5m]))
            / rate(jvmpulse_process_cpu_entitled_seconds_total[5m])
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0

      - record: target:jvmpulse_throttled_per_period:ratio_rate5m
        expr: |
          max without (service, namespace, pod, container) (
            rate(jvmpulse_cgroup_cpu_throttled_periods_total[5m]) / (rate(jvmpulse_cgroup_cpu_periods_total[5m]) > 0)
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0

      # From the single pauses, else from the JVM's own totals.
      - record: target:jvmpulse_gc_pause_seconds:rate5m
        expr: |
          max without (service, namespace, pod, container) (
            sum without (kind) (rate(jvmpulse_gc_pause_seconds_sum[5m]))
            or sum without (kind) (rate(jvmpulse_gc_collection_seconds_total[5m]))
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0

  # Every finding of these severities that has no alert of its own below.
  - name: jvmpulse.findings
    rules:
      - alert: JvmCriticalFinding
        expr: |
          target:jvmpulse_finding:info{severity="critical", finding!~"frozen|restart_loop|out_of_memory|heap_full|heap_growing|.+_running_out|deadlock|requests_unanswered|pool_stuck|accept_queue_growing|threads_stuck_on_disk|event_loop_blocked|connection_pool_exhausted|virtual_threads_stuck"}
        for: 1m
        annotations:
          summary: The JVM is failing.
          incident_url: &incident_of_finding "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding={{ $labels.finding }}"
          description: &finding_and_subject >-
            {{ $labels.service }} has the finding {{ $labels.finding }}
            {{- range printf "topk(1, jvmpulse_finding_info{job=%q, instance=%q, target=%q, finding=%q, subject!=''})" $labels.job $labels.instance $labels.target $labels.finding | query }}: {{ .Labels.subject }}{{ end }}.

      - alert: JvmWarningFinding
        expr: |
          target:jvmpulse_finding:info{severity="warning", finding!~"cpu_throttled|thread_pinned|thread_runaway|gc_overhead|pool_saturated|heap_exceeds_limit|slow_safepoints|allocation_stalls|full_gc_recurring|swapping|explicit_gc|metaspace_gc|humongous_allocation|gc_locker"}
        for: 15m
        annotations:
          summary: The JVM is slow, or will fail later.
          incident_url: *incident_of_finding
          description: *finding_and_subject

  - name: jvmpulse.jvm
    rules:
      - alert: JvmCpuThrottled
        expr: target:jvmpulse_throttled_per_period:ratio_rate5m > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The JVM is held back by its CPU quota.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=cpu_throttled"
          description: "{{ $labels.service }} is throttled in {{ $value | humanizePercentage }} of its quota periods."

      # Use cannot pass a hard limit, so a forecast that learns from it may stay just below.
      - alert: JvmCpuForecastOverEntitlement
        expr: |
          max without (service, namespace, pod, container) (
            max without (horizon, estimate) (jvmpulse_process_cpu_forecast_cores{horizon="1m", estimate="upper"})
            / jvmpulse_process_cpu_entitlement_cores
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
          > 0.98
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The JVM is about to need more CPU than it may use.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=cpu_throttled"
          description: "{{ $labels.service }} may need {{ $value | humanizePercentage }} of its CPU entitlement in the next minute."

      # The finding also counts the time that the thread was kept from a CPU, as under steal.
      - alert: JvmThreadPinned
        expr: |
          max without (service, namespace, pod, container) (
            max without (stat) (jvmpulse_thread_duty_cycle_ratio{stat="max"}) > 0.9
            or on (job, instance, target)
              topk by (job, instance, target) (1, max without (stat) (jvmpulse_thread_duty_cycle_ratio{stat="max"}))
              and on (job, instance, target) jvmpulse_finding{finding="thread_pinned"}
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One thread of the JVM never rests.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=thread_runaway,thread_pinned"
          description: "A thread of {{ $labels.pool }} in {{ $labels.service }} is on a CPU {{ $value | humanizePercentage }} of the time."

      - alert: JvmThreadRunaway
        expr: target:jvmpulse_finding:info{finding="thread_runaway"}
        for: 10m
        annotations:
          summary: A thread of the JVM spins in one place.
          incident_url: *incident_of_finding
          description: *finding_and_subject

      - alert: JvmGcOverhead
        expr: target:jvmpulse_gc_pause_seconds:rate5m > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The JVM spends too much time in GC pauses.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=gc_overhead"
          description: "{{ $labels.service }} is paused {{ $value | humanizePercentage }} of the time."

      # The goal is G1's own where the log states it, else 200 ms, which is G1's default. Parallel and Serial
      # have none. A forecast moves only with a pause, so an idle JVM's is left out.
      - alert: JvmPauseForecastOverGoal
        expr: |
          max without (service, namespace, pod, container) (
              max without (kind, estimate) (jvmpulse_gc_pause_forecast_seconds{kind="any", estimate="upper"})
            > on (job, instance, target) group_left ()
              max by (job, instance, target)
                (jvmpulse_g1_pause_goal_seconds or on (job, instance, target) 0.2 * target:jvmpulse_location:info)
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
          and on (job, instance, target) increase(jvmpulse_gc_pause_seconds_count[10m]) > 0
          unless on (job, instance, target) jvmpulse_target_info{gc=~"parallel|serial"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The JVM's next pause may miss its goal.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}"
          description: "The next pause of {{ $labels.service }} may take {{ $value | humanizeDuration }}."

      - alert: JvmEvacuationFailures
        expr: |
          max without (service, namespace, pod, container) (increase(jvmpulse_gc_evacuation_failures_total[15m]))
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
          > 0
        labels: {severity: warning}
        annotations:
          summary: The collector could not move live objects.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=heap_full,heap_growing"
          description: '{{ $labels.service }} had about {{ $value | printf "%.0f" }} failed evacuations in 15 minutes.'

  - name: jvmpulse.resources
    rules:
      - alert: JvmHeapRunningOut
        expr: |
          (
            min by (job, instance, target) (jvmpulse_heap_exhaustion_seconds)
            or min by (job, instance, target) (last_over_time(jvmpulse_heap_exhaustion_seconds[1h]))
          )
          * on (job, instance, target) group_right () target:jvmpulse_finding:info{finding="heap_growing", severity="critical"}
        for: 2m
        annotations:
          summary: The JVM's live heap is growing toward its maximum.
          incident_url: *incident_of_finding
          description: >-
            At this rate {{ $labels.service }} runs out of heap in {{ $value | humanizeDuration }}
            {{- range printf "topk(1, jvmpulse_finding_info{job=%q, instance=%q, target=%q, finding=%q, subject!=''})" $labels.job $labels.instance $labels.target $labels.finding | query }}: {{ .Labels.subject }}{{ end }}.

      # What is used up already has no time left.
      - alert: JvmResourceRunningOut
        expr: |
          label_replace(target:jvmpulse_finding:info{finding=~".+_running_out", severity="critical"}, "resource", "$1", "finding", "(.+)_running_out")
          * on (job, instance, target, resource) group_left () (
            min by (job, instance, target, resource) (jvmpulse_resource_exhaustion_seconds)
            or 0 * group by (job, instance, target, resource) (last_over_time(jvmpulse_resource_utilization_ratio[1h]))
          )
        for: 2m
        annotations:
          summary: Something that the JVM needs is growing toward its limit.
          incident_url: *incident_of_finding
          description: >-
            At this rate {{ $labels.service }} runs out of {{ $labels.resource }} in {{ $value | humanizeDuration }}
            {{- range printf "topk(1, jvmpulse_finding_info{job=%q, instance=%q, target=%q, finding=%q, subject!=''})" $labels.job $labels.instance $labels.target $labels.finding | query }}: {{ .Labels.subject }}{{ end }}.

      # Garbage may fill the heap and direct memory of a healthy JVM, and a full machine is no one JVM's doing.
      - alert: JvmResourceAtLimit
        expr: |
          max without (service, namespace, pod, container)
            (jvmpulse_resource_utilization_ratio{resource!~"heap|direct_memory|machine_memory"} > 0.95)
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Something that the JVM needs is nearly used up.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding={{ $labels.resource }}_running_out"
          description: "{{ $labels.service }} uses {{ $value | humanizePercentage }} of its {{ $labels.resource }}."

      - alert: JvmHeapExceedsLimit
        expr: target:jvmpulse_finding:info{finding="heap_exceeds_limit"}
        for: 15m
        annotations:
          summary: The JVM's maximum heap does not fit its container.
          incident_url: *incident_of_finding
          description: "The kernel will kill {{ $labels.service }} before its heap is full."

      - alert: JvmHeapFull
        expr: target:jvmpulse_finding:info{finding="heap_full"}
        for: 1m
        annotations:
          summary: The JVM's heap is full of live data.
          incident_url: *incident_of_finding
          description: *finding_and_subject

      - alert: JvmOutOfMemory
        expr: target:jvmpulse_finding:info{finding="out_of_memory"}
        for: 1m
        annotations:
          summary: The JVM has had an OutOfMemoryError.
          incident_url: *incident_of_finding
          description: *finding_and_subject

  - name: jvmpulse.stops
    rules:
      - alert: JvmFrozen
        expr: target:jvmpulse_finding:info{finding="frozen"}
        for: 1m
        annotations:
          summary: The JVM is not running.
          incident_url: *incident_of_finding
          description: "{{ $labels.service }} is stopped, frozen, or in a pause that has not ended."

      # Stalls come and go, so gaps of up to two minutes are bridged.
      - alert: JvmStalling
        expr: max_over_time(target:jvmpulse_finding:info{finding=~"slow_safepoints|allocation_stalls|full_gc_recurring|swapping", severity="warning"}[2m])
        for: 10m
        annotations:
          summary: The JVM's threads stop for longer than its usual pauses show.
          incident_url: *incident_of_finding
          description: *finding_and_subject

      - alert: JvmNeedlessCollections
        expr: target:jvmpulse_finding:info{finding=~"explicit_gc|metaspace_gc|humongous_allocation|gc_locker", severity="warning"}
        for: 15m
        annotations:
          summary: Something other than a lack of heap sets off collections.
          incident_url: *incident_of_finding
          description: *finding_and_subject

      - alert: JvmStuck
        expr: target:jvmpulse_finding:info{finding=~"requests_unanswered|pool_stuck|accept_queue_growing|threads_stuck_on_disk|event_loop_blocked|connection_pool_exhausted|virtual_threads_stuck", severity="critical"}
        for: 1m
        annotations:
          summary: The JVM leaves requests waiting.
          incident_url: *incident_of_finding
          description: *finding_and_subject

      - alert: JvmDeadlock
        expr: target:jvmpulse_finding:info{finding="deadlock"}
        for: 1m
        annotations:
          summary: Threads of the JVM wait for each other for ever.
          incident_url: *incident_of_finding
          description: *finding_and_subject

      - alert: JvmThreadPoolSaturated
        expr: |
          max without (service, namespace, pod, container) (jvmpulse_thread_pool_saturation_ratio >= 0.8)
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A thread pool has no thread free for new work.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=pool_saturated"
          description: "Pool {{ $labels.pool }} of {{ $labels.service }} has no thread to spare."

  # These count exits, so they fire however short each life is. A count may also appear above 0: for a JVM that
  # ended before its first scrape, or from the record after jvmpulse restarts. The time of the exit tells which.
  - name: jvmpulse.exits
    rules:
      # Two failures, allowing for how increase() extrapolates: from fewer than five scrapes it can make two of one.
      # Other exits may be a probe's, a job's or a rollout's, so they count only where jvmpulse finds a loop.
      - alert: JvmRestartLoop
        expr: |
          max without (service, namespace, pod, container) (
            sum without (reason) (
              increase(jvmpulse_target_exits_total{reason=~"oom_kill|out_of_memory_error|crash"}[15m])
              and count_over_time(jvmpulse_target_exits_total[15m]) > 4
            ) > 1.5
            or max without (finding) (max_over_time(jvmpulse_finding{finding="restart_loop"}[5m]))
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
        labels: {severity: critical}
        annotations:
          summary: The JVM keeps ending and starting again.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=exit"
          description: "{{ $labels.service }} is in a restart loop."

      - alert: JvmOomKilled
        expr: |
          max without (service, namespace, pod, container) (
            sum without (reason) (increase(jvmpulse_target_exits_total{reason="oom_kill"}[15m])) > 0
            or sum without (reason) (
              time() - jvmpulse_target_last_exit_timestamp_seconds{reason="oom_kill"} < 900
            )
            or increase(jvmpulse_cgroup_oom_kills_total[15m]) > 0
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
        labels: {severity: critical}
        annotations:
          summary: The kernel killed a process for lack of memory.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=exit"
          description: "{{ $labels.service }}, or another process in its container, was killed in the last 15 minutes."

      - alert: JvmDied
        expr: |
          max without (service, namespace, pod, container) (
            increase(jvmpulse_target_exits_total{reason=~"crash|out_of_memory_error"}[15m]) > 0
            or time() - jvmpulse_target_last_exit_timestamp_seconds{reason=~"crash|out_of_memory_error"} < 900
          )
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
        labels: {severity: warning}
        annotations:
          summary: The JVM crashed or ran out of memory.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}?finding=exit"
          description: "{{ $labels.service }} ended in the last 15 minutes: {{ $labels.reason }}."

  - name: jvmpulse.exporter
    rules:
      - alert: JvmpulseDown
        expr: up == 0 and on (job, instance) last_over_time(jvmpulse_build_info[1d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: jvmpulse cannot be scraped, so its alerts cannot fire.
          incident_url: "http://{{ $labels.instance }}/"
          description: "{{ $labels.instance }} does not answer."

      - alert: JvmpulseCollectorFailing
        expr: jvmpulse_collector_state{state="failed"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One of jvmpulse's collectors is failing.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}"
          description: '{{ $labels.collector }} fails for {{ or $labels.target "the machine" }}: {{ $labels.reason }}.'

      # A standing lack of rights pages nobody.
      - alert: JvmpulseBlindSpot
        expr: |
          max without (check, service, namespace, pod, container) (jvmpulse_unchecked)
          * on (job, instance, target) group_left (service, namespace, pod, container)
            topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: jvmpulse cannot read a source, so other alerts may stay silent.
          incident_url: "http://{{ $labels.instance }}/#{{ $labels.target | urlquery }}"
          description: "Some checks of {{ $labels.service }} are not made: {{ $labels.reason }}."

      - alert: JvmpulseSnapshotStale
        expr: jvmpulse_snapshot_age_seconds > jvmpulse_sample_interval_seconds + 30
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: jvmpulse answers scrapes with old values.
          incident_url: "http://{{ $labels.instance }}/"
          description: "{{ $labels.instance }} last sampled {{ $value | humanizeDuration }} ago."

      - alert: JvmpulseReloadFailed
        expr: jvmpulse_config_last_reload_successful == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: jvmpulse refused its new configuration.
          incident_url: "http://{{ $labels.instance }}/"
          description: "{{ $labels.instance }} runs on its old configuration, and would not start again."
