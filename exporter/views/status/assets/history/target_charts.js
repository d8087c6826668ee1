// What the charts draw of a target's history.

// An older record may lack a column.
const gauge = ({ gauges }, key, look) => ({ times: gauges.time, values: gauges[key] ?? [], isSampled: true, ...look });

// The record has the mean and the peak of each step. Memory runs out at its peak.
const peakGauge = (history, key, look) => gauge(history, key, { ...look, ...history.peaks?.[key] && { values: history.peaks[key] } });

function cpuSeries({ history }) {
  const { cpu_expected_cores: expected, cpu_upper_cores: upper, cpu_throttled_ratio: throttled = [], cpu_usage_cores: used } = history.gauges;
  const hasPeaks = history.peaks?.cpu_usage_cores?.some((peak, index) => peak > 1.2 * used[index] + 0.01);
  return [
    gauge(history, 'cpu_upper_cores', {
      label: 'Forecast', colour: 'app', shape: 'band',
      describe: (index) => `${formatCores(expected[index])}–${formatCores(upper[index])}`,
    }),
    gauge(history, 'cpu_expected_cores', { label: 'Expected', colour: 'app', shape: 'none' }),
    hasPeaks && peakGauge(history, 'cpu_usage_cores', { label: 'Peak', colour: 'faint', shape: 'line' }),
    gauge(history, 'cpu_usage_cores', { label: 'Used', colour: 'app', shape: 'line' }),
    gauge(history, 'cpu_entitlement_cores', { label: 'Entitled', colour: 'limit', shape: 'limit' }),
    throttled.some((ratio) => ratio > 0) && gauge(history, 'cpu_throttled_ratio', {
      label: 'Throttled', colour: 'alarm', shape: 'strip', describe: (index) => formatPercent(throttled[index]),
    }),
  ].filter(Boolean);
}

function roleSeries({ history }) {
  const roles = { vm: 'VM', jit: 'JIT', gc: 'GC', app: 'Application' };
  return Object.entries(roles).map(([role, label]) =>
    gauge(history, `${role}_cores`, { label, colour: role, shape: 'layer' }));
}

function pauseSeries({ history }) {
  const { time, seconds, upper_seconds: upper, kind, cause, count } = history.pauses;
  const describe = (index) => joinKnown([inWords(kind[index]), cause[index], count[index] > 1 && `longest of ${count[index]}`], ', ');
  return [
    { label: 'Forecast bound', colour: 'faint', shape: 'dashes', times: time, values: upper },
    ...pauseDots(time, seconds, (index) => kind[index], describe),
  ];
}

function heapSeries({ history }) {
  const { time, heap_after_bytes: lowest, heap_after_max_bytes: highest } = history.pauses;
  return [
    peakGauge(history, 'heap_used_bytes', { label: 'In use', colour: 'app', shape: 'area' }),
    gauge(history, 'heap_traced_bytes', { label: 'Last traced', colour: 'vm', shape: 'line' }),
    { label: 'After GC', colour: 'gc', shape: 'dots', times: [...time, ...time], values: [...lowest, ...highest], describe: () => 'after GC' },
    gauge(history, 'heap_max_bytes', { label: 'Maximum', colour: 'limit', shape: 'limit' }),
  ];
}

function memorySeries({ history }) {
  return [
    peakGauge(history, 'memory_working_set_bytes', { label: 'Container', colour: 'vm', shape: 'area' }),
    peakGauge(history, 'memory_anonymous_bytes', { label: 'Process', colour: 'app', shape: 'line' }),
    peakGauge(history, 'memory_outside_heap_bytes', { label: 'Not heap', colour: 'jit', shape: 'line' }),
    gauge(history, 'memory_limit_bytes', { label: 'Limit', colour: 'limit', shape: 'limit' }),
  ];
}

const TARGET_CHARTS = [
  { id: 'cpu', title: 'CPU, in cores', series: cpuSeries, format: formatCores, least: 0.1 },
  { id: 'roles', title: 'CPU by role, in cores', series: roleSeries, format: formatCores, least: 0.1, stacked: true },
  { id: 'pauses', title: 'GC pauses', series: pauseSeries, format: formatDuration, whyEmpty: ({ view }) => view?.why_no_pauses },
  { id: 'heap', title: 'Heap', series: heapSeries, format: formatBytes, binary: true },
  { id: 'memory', title: 'Memory', series: memorySeries, format: formatBytes, binary: true },
];
