# The first morning's rise looks like a leak. Each day, garbage fills the old generation.
rule_files: [../../../deploy/prometheus/jvmpulse.rules.yml]
evaluation_interval: 15m
group_eval_order: [jvmpulse.recording, jvmpulse.findings, jvmpulse.jvm, jvmpulse.resources, jvmpulse.stops, jvmpulse.exits, jvmpulse.exporter]
tests:
  - name: a week of daily load pages nobody
    interval: 5m
    input_series:
      - {series: 'jvmpulse_collector_state{target="shop"}', values: 1x2016}
      - {series: 'jvmpulse_finding_info{target="shop", finding="heap_growing", severity="warning"}', values: _x90 1x70 stale}
      - {series: 'jvmpulse_heap_exhaustion_seconds{target="shop"}', values: _x90 43200-300x70 stale}
      - series: 'jvmpulse_resource_utilization_ratio{target="shop", resource="heap"}'
        values: >-
          0.28+0.005x143 1-0.005x143 0.28+0.005x143 1-0.005x143 0.28+0.005x143 1-0.005x143 0.28+0.005x143 1-0.005x143
          0.28+0.005x143 1-0.005x143 0.28+0.005x143 1-0.005x143 0.28+0.005x143 1-0.005x143
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{severity="critical"}[7d])', eval_time: 7d, exp_samples: []}
      - expr: 'group by (alertname) (count_over_time(ALERTS{alertstate="firing"}[7d]))'
        eval_time: 7d
        exp_samples: [{labels: '{alertname="JvmWarningFinding"}', value: 1}]
