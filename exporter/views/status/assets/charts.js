// The four charts: what each draws from a target's history, on one clock and under one cursor.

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
  const { time: times, seconds, upper_seconds: upper, kind, count } = history.pauses;
  const describe = (index) =>
    `${formatDuration(seconds[index])} ${kind[index]}${count[index] > 1 ? `, longest of ${formatCount(count[index])}` : ''}`;
  const aboveBound = seconds.map((value, index) => (isKnown(upper[index]) && value > upper[index] ? value : null));
  return [
    { label: 'Bound', colour: 'faint', shape: 'dashes', times, values: upper },
    { label: 'Pause', colour: 'gc', shape: 'dots', times, values: seconds, describe },
    { label: 'Above its bound', colour: 'alarm', shape: 'dots', times, values: aboveBound, describe: null },
  ];
}

function heapSeries({ history, heap }, axis) {
  const { time, heap_after_bytes: after } = history.pauses;
  const maximum = { label: 'Maximum', colour: 'limit', shape: 'limit' };
  return [
    gauge(history, 'heap_used_bytes', { label: 'In use', colour: 'app', shape: 'area' }),
    {
      label: 'After GC', colour: 'gc', shape: 'dots',
      times: time.filter((_, index) => isKnown(after[index])), values: after.filter(isKnown),
    },
    history.gauges.heap_max_bytes.some(isKnown) || !after.some(isKnown)
      ? gauge(history, 'heap_max_bytes', maximum)
      : { ...maximum, times: [axis.from, axis.to], values: [heap?.max_bytes, heap?.max_bytes] },
  ];
}

// `collector` is the one whose state explains an empty chart.
const CHARTS = [
  { id: 'cpu', title: 'CPU, in cores', series: cpuSeries, collector: 'process_cpu', format: formatCores, formatAxis: threeDigits },
  { id: 'roles', title: 'CPU by role, in cores', series: roleSeries, collector: 'threads', format: formatCores, formatAxis: threeDigits, stacked: true },
  { id: 'pauses', title: 'GC pauses', series: pauseSeries, collector: 'gc_pauses', format: formatDuration, formatAxis: formatDuration, inLogs: true, none: 'No pauses in this time.' },
  { id: 'heap', title: 'Heap', series: heapSeries, collector: 'hsperfdata', format: formatBytes, formatAxis: formatBytes, inLogs: true, binary: true },
];

const DATE_TICKS = {
  ticker: Dygraph.dateTicker,
  axisLabelFormatter: (date, granularity, options) => Dygraph.dateAxisLabelFormatter(new Date(date), granularity, options),
};

// `scale` turns the history's times into dygraphs', which counts dates in milliseconds.
const CLOCKS = {
  live: { scale: 1000, options: DATE_TICKS, formatTime: formatTimeOfDay },
  date: { scale: 1000, options: DATE_TICKS, formatTime: formatUtc },
  uptime: {
    scale: 1, options: { axisLabelFormatter: (seconds) => `${formatCount(seconds)}\u00a0s`, axisLabelWidth: 80 },
    formatTime: (seconds) => `uptime ${formatCount(seconds)} s`,
  },
  ordinal: {
    scale: 1, options: { axisLabelFormatter: (number) => (Number.isInteger(number) ? formatCount(number) : '') },
    formatTime: (number) => `pause ${formatCount(Math.round(number))}`,
  },
};

function axisOf(target, status) {
  const { gauges, pauses, step_seconds: step } = target.history;
  const first = Math.min(gauges.time[0] ?? Infinity, pauses.time[0] ?? Infinity);
  const clock = target.log ? target.log.clock ?? 'ordinal' : 'live';
  const to = target.log ? Math.max(pauses.time.at(-1), first + 1) : target.last_seen ?? status.time;
  const from = target.log ? first : Math.max(to - HISTORY_SECONDS, Math.min(first, to - SHORTEST_WINDOW_SECONDS));
  const stride = Math.max(step, status.interval_seconds ?? 0);
  return { clock, from, to, reach: Math.max(stride, (to - from) / 50), longestStride: 3 * stride, ...CLOCKS[clock] };
}

function whyEmpty({ collector, none }, target) {
  const state = target.collectors?.find(({ name }) => name === collector);
  if (state?.state === 'warming_up') return 'Waiting for the first figures.';
  if (state?.cause) return `${state.cause}${state.remedy ? ' Sources, below, says what to do.' : ''}`;
  if (state || target.log) return none ?? 'The source gives no such figures.';
  return target.collectors ? `The ${collector} collector is off.` : 'Nothing was recorded.';
}

class ChartGrid {
  constructor(container) {
    this.charts = CHARTS.map((definition) => new Chart(definition, (time) => this.point(time)));
    this.shown = [];
    this.pointedAt = null;
    container.append(...this.charts.map(({ node }) => node));
  }

  draw(target, status) {
    this.shown = this.charts.filter(({ definition }) => target?.history && (!target.log || definition.inLogs));
    for (const chart of this.charts) chart.node.hidden = !this.shown.includes(chart);
    if (this.shown.length === 0) return;
    const axis = axisOf(target, status);
    for (const chart of this.shown) {
      chart.draw(chart.definition.series(target, axis), axis, whyEmpty(chart.definition, target));
    }
    this.point(this.pointedAt);
  }

  point(time) {
    this.pointedAt = time;
    for (const chart of this.shown) chart.point(time);
  }
}
