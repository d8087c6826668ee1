# In each case the target "bad" must fire, and nothing else.
rule_files: [../../../deploy/prometheus/jvmpulse.rules.yml]
tests:
  - name: a resource pages once its finding is critical, also when it is used up
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="mappings_running_out", severity="critical"}', values: 1x30}
      - {series: 'jvmpulse_resource_utilization_ratio{target="bad", resource="mappings"}', values: 0.8x30}
      - {series: 'jvmpulse_resource_exhaustion_seconds{target="bad", resource="mappings"}', values: 2400-60x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="threads_running_out", severity="critical"}', values: 1x30}
      - {series: 'jvmpulse_resource_utilization_ratio{target="bad", resource="threads"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="good", finding="threads_running_out", severity="warning"}', values: 1x30}
      - {series: 'jvmpulse_resource_utilization_ratio{target="good", resource="threads"}', values: 0.5x30}
      - {series: 'jvmpulse_resource_exhaustion_seconds{target="good", resource="threads"}', values: 600x30}
    alert_rule_test:
      - {alertname: JvmResourceRunningOut, eval_time: 1m}
      - {alertname: JvmCriticalFinding, eval_time: 10m}
      - alertname: JvmResourceRunningOut
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop, resource: mappings, finding: mappings_running_out}
            exp_annotations:
              summary: Something that the JVM needs is growing toward its limit.
              incident_url: http:///#bad?finding=mappings_running_out
              description: At this rate shop runs out of mappings in 30m 0s.
          - exp_labels: {severity: critical, target: bad, service: shop, resource: threads, finding: threads_running_out}
            exp_annotations:
              summary: Something that the JVM needs is growing toward its limit.
              incident_url: http:///#bad?finding=threads_running_out
              description: At this rate shop runs out of threads in 0s.

  - name: any finding alerts with its own severity, and goes on when its subject changes; info never does
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="gc_overhead", severity="critical"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="out_of_memory", severity="critical", subject="metaspace"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="new", severity="warning", subject="first"}', values: 1x9 stale}
      - {series: 'jvmpulse_finding_info{target="bad", finding="new", severity="warning", subject="second"}', values: _x10 1x20}
      - {series: 'jvmpulse_finding_info{target="good", finding="jit_warmup", severity="info"}', values: 1x30}
    alert_rule_test:
      - alertname: JvmCriticalFinding
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop, finding: gc_overhead}
            exp_annotations:
              summary: The JVM is failing.
              incident_url: http:///#bad?finding=gc_overhead
              description: shop has the finding gc_overhead.
      - alertname: JvmOutOfMemory
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop, finding: out_of_memory}
            exp_annotations:
              summary: The JVM has had an OutOfMemoryError.
              incident_url: http:///#bad?finding=out_of_memory
              description: "shop has the finding out_of_memory: metaspace."
      - alertname: JvmWarningFinding
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, finding: new}
            exp_annotations:
              summary: The JVM is slow, or will fail later.
              incident_url: http:///#bad?finding=new
              description: "shop has the finding new: second."

  - name: a resource at its limit, but not one that garbage fills
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_resource_utilization_ratio{target="bad", resource="threads"}', values: 0.97x30}
      - {series: 'jvmpulse_resource_utilization_ratio{target="good", resource="heap"}', values: 0.99x30}
      - {series: 'jvmpulse_resource_utilization_ratio{target="good", resource="direct_memory"}', values: 0.99x30}
    alert_rule_test:
      - {alertname: JvmResourceAtLimit, eval_time: 9m}
      - alertname: JvmResourceAtLimit
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, resource: threads}
            exp_annotations:
              summary: Something that the JVM needs is nearly used up.
              incident_url: http:///#bad?finding=threads_running_out
              description: shop uses 97% of its threads.

  - name: findings that last, but not those that pass
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="heap_exceeds_limit", severity="warning"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="heap_full", severity="critical"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="frozen", severity="critical"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="good", finding="heap_exceeds_limit", severity="warning"}', values: _x19 1 stale}
      - {series: 'jvmpulse_finding_info{target="good", finding="heap_full", severity="critical"}', values: _x19 1 stale}
      - {series: 'jvmpulse_finding_info{target="good", finding="frozen", severity="critical"}', values: _x19 1 stale}
    alert_rule_test:
      - alertname: JvmHeapExceedsLimit
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, finding: heap_exceeds_limit}
            exp_annotations:
              summary: The JVM's maximum heap does not fit its container.
              incident_url: http:///#bad?finding=heap_exceeds_limit
              description: The kernel will kill shop before its heap is full.
      - alertname: JvmHeapFull
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop, finding: heap_full}
            exp_annotations:
              summary: The JVM's heap is full of live data.
              incident_url: http:///#bad?finding=heap_full
              description: shop has the finding heap_full.
      - alertname: JvmFrozen
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop, finding: frozen}
            exp_annotations:
              summary: The JVM is not running.
              incident_url: http:///#bad?finding=frozen
              description: shop is stopped, frozen, or in a pause that has not ended.

  - name: stalls that keep coming back, but not one alone
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x40}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x40}
      - {series: 'jvmpulse_finding_info{target="bad", finding="slow_safepoints", severity="warning"}', values: 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale}
      - {series: 'jvmpulse_finding_info{target="bad", finding="allocation_stalls", severity="warning"}', values: 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale 1 stale}
      - {series: 'jvmpulse_finding_info{target="good", finding="slow_safepoints", severity="warning"}', values: 1 stale}
    alert_rule_test:
      - alertname: JvmStalling
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, finding: slow_safepoints}
            exp_annotations:
              summary: The JVM's threads stop for longer than its usual pauses show.
              incident_url: http:///#bad?finding=slow_safepoints
              description: shop has the finding slow_safepoints.
          - exp_labels: {severity: warning, target: bad, service: shop, finding: allocation_stalls}
            exp_annotations:
              summary: The JVM's threads stop for longer than its usual pauses show.
              incident_url: http:///#bad?finding=allocation_stalls
              description: shop has the finding allocation_stalls.

  - name: needless collections and a stuck pool
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x40}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x40}
      - {series: 'jvmpulse_finding_info{target="bad", finding="explicit_gc", severity="warning"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="pool_stuck", severity="critical", subject="10.0.3.7:5432"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="good", finding="explicit_gc", severity="warning"}', values: _x14 1x9}
      - {series: 'jvmpulse_finding_info{target="good", finding="pool_stuck", severity="critical", subject="10.0.3.7:5432"}', values: _x20 1}
    alert_rule_test:
      - alertname: JvmNeedlessCollections
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, finding: explicit_gc}
            exp_annotations:
              summary: Something other than a lack of heap sets off collections.
              incident_url: http:///#bad?finding=explicit_gc
              description: shop has the finding explicit_gc.
      - alertname: JvmStuck
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop, finding: pool_stuck}
            exp_annotations:
              summary: The JVM leaves requests waiting.
              incident_url: http:///#bad?finding=pool_stuck
              description: "shop has the finding pool_stuck: 10.0.3.7:5432."

  - name: findings that name a place
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x40}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x40}
      - {series: 'jvmpulse_finding_info{target="bad", finding="thread_runaway", severity="warning", subject="shop.Mail.isValid:14"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="event_loop_blocked", severity="critical", subject="shop.Login.check:12"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="good", finding="thread_runaway", severity="warning", subject="till.Sums.add:3"}', values: _x14 1x9}
      - {series: 'jvmpulse_finding_info{target="good", finding="connection_pool_exhausted", severity="warning", subject="till.Import.row:7"}', values: _x14 1x9}
    alert_rule_test:
      - alertname: JvmThreadRunaway
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, finding: thread_runaway}
            exp_annotations:
              summary: A thread of the JVM spins in one place.
              incident_url: http:///#bad?finding=thread_runaway
              description: "shop has the finding thread_runaway: shop.Mail.isValid:14."
      - alertname: JvmStuck
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop, finding: event_loop_blocked}
            exp_annotations:
              summary: The JVM leaves requests waiting.
              incident_url: http:///#bad?finding=event_loop_blocked
              description: "shop has the finding event_loop_blocked: shop.Login.check:12."
      - {alertname: JvmCriticalFinding, eval_time: 20m, exp_alerts: []}
      - {alertname: JvmWarningFinding, eval_time: 20m, exp_alerts: []}

  - name: one alert for all the checks that one cause prevents
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x40}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x40}
      - {series: 'jvmpulse_unchecked{target="bad", check="heap", reason="other_uid"}', values: 1x40}
      - {series: 'jvmpulse_unchecked{target="bad", check="pauses", reason="other_uid"}', values: 1x40}
      - {series: 'jvmpulse_unchecked{target="good", check="heap", reason="first_sample"}', values: 1 stale}
    alert_rule_test:
      - alertname: JvmpulseBlindSpot
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: info, target: bad, service: shop, reason: other_uid}
            exp_annotations:
              summary: jvmpulse cannot read a source, so other alerts may stay silent.
              incident_url: http:///#bad
              description: "Some checks of shop are not made: other_uid."

  - name: a thread that is pinned under steal
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x40}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x40}
      - {series: 'jvmpulse_finding{target="bad", finding="thread_pinned"}', values: 1x30}
      - {series: 'jvmpulse_thread_duty_cycle_ratio{target="bad", pool="spin", stat="max"}', values: 0.88x30}
      - {series: 'jvmpulse_thread_duty_cycle_ratio{target="bad", pool="idle", stat="max"}', values: 0x30}
      - {series: 'jvmpulse_thread_duty_cycle_ratio{target="good", pool="busy", stat="max"}', values: 0.88x30}
    alert_rule_test:
      - alertname: JvmThreadPinned
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, pool: spin}
            exp_annotations:
              summary: One thread of the JVM never rests.
              incident_url: http:///#bad?finding=thread_runaway,thread_pinned
              description: A thread of spin in shop is on a CPU 88% of the time.

  - name: a deadlock
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_finding_info{target="bad", finding="deadlock", severity="critical", subject="shop.Cart"}', values: 1x30}
    alert_rule_test:
      - alertname: JvmDeadlock
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop, finding: deadlock}
            exp_annotations:
              summary: Threads of the JVM wait for each other for ever.
              incident_url: http:///#bad?finding=deadlock
              description: "shop has the finding deadlock: shop.Cart."

  - name: a saturated pool
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_thread_pool_saturation_ratio{target="bad", pool="http"}', values: 1x30}
      - {series: 'jvmpulse_thread_pool_saturation_ratio{target="good", pool="http"}', values: 0.5x6 1x30}
    alert_rule_test:
      - alertname: JvmThreadPoolSaturated
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, pool: http}
            exp_annotations:
              summary: A thread pool has no thread free for new work.
              incident_url: http:///#bad?finding=pool_saturated
              description: Pool http of shop has no thread to spare.

  - name: a restart every 110 s, with the JVM gone in between, but not a probe's ends
    interval: 10s
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x9 stale 1x9 stale 1x9 stale 1x9 stale 1x9 stale 1x9 stale 1x9 stale 1}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x90}
      - {series: 'jvmpulse_target_exits_total{target="bad", reason="out_of_memory_error"}', values: 0x10 1x10 2x10 3x10 4x10 5x10 6x10 7x10}
      - {series: 'jvmpulse_target_exits_total{target="good", reason="unknown"}', values: 0+1x90}
      - {series: 'jvmpulse_target_exits_total{target="good", reason="orderly"}', values: 0+1x90}
    alert_rule_test:
      - {alertname: JvmRestartLoop, eval_time: 3m}
      - alertname: JvmRestartLoop
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop}
            exp_annotations:
              summary: The JVM keeps ending and starting again.
              incident_url: http:///#bad?finding=exit
              description: shop is in a restart loop.
      - alertname: JvmRestartLoop
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop}
            exp_annotations:
              summary: The JVM keeps ending and starting again.
              incident_url: http:///#bad?finding=exit
              description: shop is in a restart loop.
      - alertname: JvmRestartLoop
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop}
            exp_annotations:
              summary: The JVM keeps ending and starting again.
              incident_url: http:///#bad?finding=exit
              description: shop is in a restart loop.

  - name: one crash is no loop, though it comes between the first two scrapes, which are a minute apart
    interval: 10s
    input_series:
      - {series: 'jvmpulse_target_exits_total{target="good", reason="crash"}', values: _ 0 _x5 1 _x5 1 _x5 1 _x5 1 _x5 1 _x5 1}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertname="JvmRestartLoop"}[10m])', eval_time: 8m, exp_samples: []}

  - name: the finding of a restart loop, while the JVM is down
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_finding{target="bad", finding="restart_loop"}', values: 1 stale}
    alert_rule_test:
      - alertname: JvmRestartLoop
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop}
            exp_annotations:
              summary: The JVM keeps ending and starting again.
              incident_url: http:///#bad?finding=exit
              description: shop is in a restart loop.
      - {alertname: JvmRestartLoop, eval_time: 7m}

  - name: an OOM kill is named after the JVM is gone, but not a kill from before the start
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x4 stale}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_target_exits_total{target="bad", reason="oom_kill"}', values: 0x4 1x30}
      - {series: 'jvmpulse_cgroup_oom_kills_total{target="good"}', values: 3x30}
    alert_rule_test:
      - alertname: JvmOomKilled
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop}
            exp_annotations:
              summary: The kernel killed a process for lack of memory.
              incident_url: http:///#bad?finding=exit
              description: shop, or another process in its container, was killed in the last 15 minutes.
      - {alertname: JvmOomKilled, eval_time: 25m}

  - name: an OOM kill of the JVM's child
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_cgroup_oom_kills_total{target="bad"}', values: 0x4 1x30}
    alert_rule_test:
      - alertname: JvmOomKilled
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, target: bad, service: shop}
            exp_annotations:
              summary: The kernel killed a process for lack of memory.
              incident_url: http:///#bad?finding=exit
              description: shop, or another process in its container, was killed in the last 15 minutes.

  - name: a crash, but not an orderly end
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_service_info{target="bad", service="shop"}', values: 1x30}
      - {series: 'jvmpulse_target_service_info{target="good", service="till"}', values: 1x30}
      - {series: 'jvmpulse_target_exits_total{target="bad", reason="crash"}', values: 0x4 1x30}
      - {series: 'jvmpulse_target_exits_total{target="good", reason="orderly"}', values: 0x4 1x30}
    alert_rule_test:
      - alertname: JvmDied
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: shop, reason: crash}
            exp_annotations:
              summary: The JVM crashed or ran out of memory.
              incident_url: http:///#bad?finding=exit
              description: "shop ended in the last 15 minutes: crash."

  - name: a crash before the first scrape
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_exits_total{target="bad", reason="crash"}', values: _x4 1x30}
      - {series: 'jvmpulse_target_last_exit_timestamp_seconds{target="bad", reason="crash"}', values: _x4 230x30}
    alert_rule_test:
      - alertname: JvmDied
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, target: bad, service: bad, reason: crash}
            exp_annotations:
              summary: The JVM crashed or ran out of memory.
              incident_url: http:///#bad?finding=exit
              description: "bad ended in the last 15 minutes: crash."
      - {alertname: JvmDied, eval_time: 25m}

  - name: an old exit that a new jvmpulse has from the record pages nobody
    interval: 1m
    input_series:
      - {series: 'jvmpulse_target_exits_total{instance="new", target="good", reason="oom_kill"}', values: _x20 1x10}
      - {series: 'jvmpulse_target_last_exit_timestamp_seconds{instance="new", target="good", reason="oom_kill"}', values: _x20 60x10}
    alert_rule_test:
      - {alertname: JvmOomKilled, eval_time: 23m}
