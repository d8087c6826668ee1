// What the charts draw of one log.

const ofGroup = ({ count }, index) => count?.[index] > 1 && `longest of ${count[index]}`;

function logPauseSeries({ rows: { pauses, labels } }) {
  const labelAt = (index) => labels[pauses.label[index]];
  return pauseDots(pauses.at, pauses.seconds, (index) => labelAt(index).kind, (index) => joinKnown([
    inWords(labelAt(index).kind), labelAt(index).cause, !pauses.count && pauses.failures[index] > 0 && 'evacuation failed',
    pauses.seconds[index] > (pauses.upper_seconds?.[index] ?? Infinity) && `above its forecast of ${formatDuration(pauses.upper_seconds[index])}`,
    ofGroup(pauses, index),
  ], ', '));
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

const timedDots = (key, label, colour, noun) => ({ rows }) => [{
  label, colour, shape: 'dots', times: rows[key].at, values: rows[key].seconds ?? [],
  describe: (index) => joinKnown([noun(rows.labels[rows[key].label[index]].kind), ofGroup(rows[key], index)], ', '),
}];

const LOG_CHARTS = [
  { id: 'pauses', title: 'GC pauses', format: formatDuration, series: logPauseSeries },
  { id: 'stalls', title: 'Stalls', format: formatDuration, series: timedDots('stalls', 'One thread waits for the collector', 'alarm', (kind) => `${kind} stall`) },
  { id: 'heap', title: 'Heap', format: formatBytes, series: logHeapSeries, binary: true },
  { id: 'cycles', title: 'Concurrent cycles', format: formatDuration, series: timedDots('cycles', 'Runs beside the application', 'vm', () => 'concurrent cycle') },
];

// Null if the log has nothing to place.
function logScene({ name, vm, spans, rows }) {
  if (spans.length === 0) return null;
  const marks = [
    ...spans.slice(1).map(({ from, starts_jvm: isStart }) => ({ at: from, breaksLines: true, label: isStart ? 'restart' : 'clock set', colour: 'muted' })),
    ...rows.errors.at.map((at) => ({ at, label: 'out of memory', colour: 'alarm' })),
  ];
  return {
    key: name,
    whole: { from: 0, to: Math.max(spans.at(-1).to, NARROWEST_SECONDS) },
    axis: new TimeAxis(spans, vm === 'hotspot' ? 'UTC' : ''),
    marks: marks.sort((left, right) => left.at - right.at),
  };
}
