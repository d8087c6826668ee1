// What the charts draw of one log.

const ofGroup = ({ count }, index) => count?.[index] > 1 && `longest of ${count[index]}`;

// Without times, the axis counts events, and a pause has no length on it.
const hasTimes = ({ spans }) => spans.every(({ clock }) => clock !== 'ordinal');

function logPauseSeries(log) {
  const { pauses, labels } = log.rows;
  const labelAt = (index) => labels[pauses.label[index]];
  return pauseDots(pauses.at, pauses.seconds, (index) => labelAt(index).kind, (index) => joinKnown([
    inWords(labelAt(index).kind), labelAt(index).cause, !pauses.count && pauses.failures[index] > 0 && 'evacuation failed',
    pauses.seconds[index] > (pauses.upper_seconds?.[index] ?? Infinity) && `above its forecast of ${formatDuration(pauses.upper_seconds[index])}`,
    ofGroup(pauses, index),
  ], ', ')).map((series) => ({ ...series, isDuration: hasTimes(log) }));
}

function logHeapSeries({ spans, rows: { heap } }) {
  const dots = (label, colour, values, describe) => ({ label, colour, shape: 'dots', times: heap.at, values: values ?? [], describe });
  const group = heap.group_size > 1 ? `, highest of ${heap.group_size}` : '';
  return heap.at.length === 0 ? [] : [
    dots('Before GC', 'faint', heap.before_bytes, (index) => `before GC, ${formatBytes(heap.after_bytes[index])} after${group}`),
    dots('Lowest after GC', 'gc', heap.lowest_after_bytes, () => `after GC, lowest of ${heap.group_size}`),
    dots('After GC', 'app', heap.after_bytes, (index) => `after GC, ${formatBytes(heap.before_bytes[index])} before${group}`),
    {
      label: 'Maximum', colour: 'limit', shape: 'limit',
      times: spans.flatMap(({ from, to }) => [from, to, to]), values: spans.flatMap(({ max_heap_bytes: max }) => [max, max, null]),
    },
  ];
}

// Where collections leave little of what the heap holds before them, that little gets a chart of its own.
function logSurvivorSeries(log) {
  const { peak_after_gc_bytes: after, peak_bytes: before } = log.heap;
  return after < before / FARTHEST_LIMIT ? logHeapSeries(log).slice(1) : [];
}

const timedDots = (key, label, colour, noun, isDuration = false) => ({ rows, spans }) => [{
  label, colour, shape: 'dots', isDuration: isDuration && hasTimes({ spans }), times: rows[key].at, values: rows[key].seconds ?? [],
  describe: (index) => joinKnown([noun(rows.labels[rows[key].label[index]].kind), ofGroup(rows[key], index)], ', '),
}];

const LOG_CHARTS = [
  { id: 'pauses', title: 'GC pauses', format: formatDuration, series: logPauseSeries },
  { id: 'stalls', title: 'Stalls', format: formatDuration, series: timedDots('stalls', 'One thread waits for the collector', 'alarm', (kind) => `${kind} stall`) },
  { id: 'heap', title: 'Heap', format: formatBytes, series: logHeapSeries, binary: true },
  { id: 'survivors', title: 'Heap after GC', format: formatBytes, series: logSurvivorSeries, binary: true },
  { id: 'cycles', title: 'Concurrent cycles', format: formatDuration, series: timedDots('cycles', 'Runs beside the application', 'vm', () => 'concurrent cycle', true) },
];

// Null if the log has nothing to place.
function logScene({ name, vm, spans, rows, findings }) {
  if (spans.length === 0) return null;
  // The errors themselves are marked, and not the minutes for which their finding stands.
  const stretches = findings.filter((finding) => finding.name !== 'out_of_memory')
    .flatMap(({ title, severity, times }) => times.map((stretch) => ({ ...stretch, label: title, colour: SEVERITY_COLOURS[severity] })));
  return {
    key: name,
    whole: { from: 0, to: Math.max(spans.at(-1).to, NARROWEST_SECONDS) },
    axis: new TimeAxis(spans, vm === 'hotspot' ? 'UTC' : ''),
    marks: [
      ...rows.errors.at.slice(0, 1).map((at) => ({ at, label: 'out of memory', colour: 'alarm' })),
      ...stretches,
      ...spans.slice(1).map(({ from, starts_jvm: isStart }) => ({ at: from, label: isStart ? 'restart' : 'clock set', colour: 'muted' })),
      ...rows.errors.at.slice(1).map((at) => ({ at, label: 'out of memory', colour: 'alarm' })),
    ],
  };
}
