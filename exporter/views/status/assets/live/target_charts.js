// What the charts draw of a target's history.

const HISTORY_SECONDS = 600;
const SHORTEST_WINDOW_SECONDS = 60;

const gauge = ({ gauges }, key, look) => ({ times: gauges.time, values: gauges[key], isSampled: true, ...look });

function cpuSeries({ history }) {
  const { cpu_expected_cores: expected, cpu_upper_cores: upper, cpu_throttled_ratio: throttled } = history.gauges;
  return [
    gauge(history, 'cpu_upper_cores', {
      label: 'Forecast', colour: 'app', shape: 'band',
      describe: (index) => `${formatCores(expected[index])}–${formatCores(upper[index])}`,
    }),
    gauge(history, 'cpu_expected_cores', { label: 'Expected', colour: 'app', shape: 'none' }),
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
    gauge(history, 'heap_used_bytes', { label: 'In use', colour: 'app', shape: 'area' }),
    { label: 'After GC', colour: 'gc', shape: 'dots', times: [...time, ...time], values: [...lowest, ...highest], describe: () => 'after GC' },
    gauge(history, 'heap_max_bytes', { label: 'Maximum', colour: 'limit', shape: 'limit' }),
  ];
}

function memorySeries({ history }) {
  return [
    gauge(history, 'memory_working_set_bytes', { label: 'Container', colour: 'vm', shape: 'area' }),
    gauge(history, 'memory_anonymous_bytes', { label: 'Process', colour: 'app', shape: 'line' }),
    gauge(history, 'memory_outside_heap_bytes', { label: 'Not heap', colour: 'jit', shape: 'line' }),
    gauge(history, 'memory_limit_bytes', { label: 'Limit', colour: 'limit', shape: 'limit' }),
  ];
}

const TARGET_CHARTS = [
  { id: 'cpu', title: 'CPU, in cores', series: cpuSeries, format: formatCores },
  { id: 'roles', title: 'CPU by role, in cores', series: roleSeries, format: formatCores, stacked: true },
  { id: 'pauses', title: 'GC pauses', series: pauseSeries, format: formatDuration, whyEmpty: ({ view }) => view.why_no_pauses },
  { id: 'heap', title: 'Heap', series: heapSeries, format: formatBytes, binary: true },
  { id: 'memory', title: 'Memory', series: memorySeries, format: formatBytes, binary: true },
];

function targetScene(target, status) {
  const { gauges, pauses, exits, step_seconds: step } = target.history;
  const first = Math.min(gauges.time[0] ?? Infinity, pauses.time[0] ?? Infinity);
  const to = Math.max(target.last_seen ?? status.time, exits.at(-1)?.time ?? 0);
  const from = Math.max(to - HISTORY_SECONDS, Math.min(first, to - SHORTEST_WINDOW_SECONDS));
  return {
    key: target.name,
    whole: { from, to },
    axis: new TimeAxis([{ from: -Infinity, clock: 'local', shift: -60 * new Date(to * 1000).getTimezoneOffset() }]),
    marks: exits.map(({ time, title }) => ({ at: time, label: title, colour: 'alarm' })),
    longestStride: 3 * Math.max(step, status.interval_seconds),
  };
}
