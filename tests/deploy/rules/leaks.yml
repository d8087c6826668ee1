# What jvmpulse exports of heaps that are healthy, and of one that leaks. The test SimulatedHeap checks that
# such heaps get these findings.
rule_files: [../../../deploy/prometheus/jvmpulse.rules.yml]
tests:
  - name: a leak pages with its holder, and links to its incident
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{instance="10.0.0.7:10147", target="a shop"}', values: 1x10}
      - {series: 'jvmpulse_heap_exhaustion_seconds{instance="10.0.0.7:10147", target="a shop"}', values: 900-60x10}
      - series: 'jvmpulse_finding_info{instance="10.0.0.7:10147", target="a shop", finding="heap_growing", severity="critical", subject="static shop.Carts.open"}'
        values: 1x10
    alert_rule_test:
      - alertname: JvmHeapRunningOut
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, instance: "10.0.0.7:10147", target: a shop, service: a shop, finding: heap_growing}
            exp_annotations:
              summary: The JVM's live heap is growing toward its maximum.
              incident_url: http://10.0.0.7:10147/#a+shop?finding=heap_growing
              description: "At this rate a shop runs out of heap in 10m 0s: static shop.Carts.open."

  # While a ramp lasts, its forecast is minutes, and garbage takes the old generation to its limit.
  - name: ramps of 1, 10 and 60 minutes that level off at half the heap page nobody
    interval: 1m
    input_series:
      - {series: 'jvmpulse_collector_state{target="1m"}', values: 1x120}
      - {series: 'jvmpulse_collector_state{target="10m"}', values: 1x120}
      - {series: 'jvmpulse_collector_state{target="60m"}', values: 1x120}
      - {series: 'jvmpulse_finding_info{target="1m", finding="heap_growing", severity="warning"}', values: _ 1 stale}
      - {series: 'jvmpulse_finding_info{target="10m", finding="heap_growing", severity="warning"}', values: _x4 1x9 stale}
      - {series: 'jvmpulse_finding_info{target="60m", finding="heap_growing", severity="warning"}', values: _x22 1x60 stale}
      - {series: 'jvmpulse_heap_exhaustion_seconds{target="1m"}', values: _ 70 stale}
      - {series: 'jvmpulse_heap_exhaustion_seconds{target="10m"}', values: _x4 1050-60x6 700x2 stale}
      - {series: 'jvmpulse_heap_exhaustion_seconds{target="60m"}', values: _x22 5700-60x38 3500x21 stale}
      - {series: 'jvmpulse_resource_utilization_ratio{target="1m", resource="heap"}', values: 0.1 0.75+0.008x30 0.75x88}
      - {series: 'jvmpulse_resource_utilization_ratio{target="10m", resource="heap"}', values: 0.1+0.065x10 0.76+0.002x109}
      - {series: 'jvmpulse_resource_utilization_ratio{target="60m", resource="heap"}', values: 0.1+0.0145x60 0.99x59}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{severity="critical"}[2h])', eval_time: 2h, exp_samples: []}
      - expr: 'group by (alertname, target) (count_over_time(ALERTS{alertstate="firing"}[2h]))'
        eval_time: 2h
        exp_samples: [{labels: '{alertname="JvmWarningFinding", target="60m"}', value: 1}]
