// A summary, of a whole log or of a range, as figures and tables.

function pauseFigures({ pauses, elapsed_seconds: elapsed, throughput_ratio: throughput }) {
  if (!pauses) return [{ label: 'Pauses', value: UNKNOWN, note: 'not in this log' }];
  return [
    { label: 'Pauses', value: formatCount(pauses.count), note: pauses.count > 0 && `took ${formatDuration(pauses.total_seconds)}` },
    isKnown(throughput) && { label: 'Throughput', value: formatThroughput(throughput), note: `of ${formatDuration(elapsed)}` },
    pauses.count > 0 && {
      label: 'Longest pause', value: formatDuration(pauses.max_seconds),
      note: pauses.count > 1 && isKnown(pauses.p50_seconds) && `median ${formatDuration(pauses.p50_seconds)}`,
    },
  ];
}

function summaryFigures(summary) {
  const { stalls, cycles, heap, elapsed_seconds: elapsed, evacuation_failures: failures } = summary;
  const bytesFigure = (label, bytes) => isKnown(bytes) &&
    { label, value: formatBytes(bytes), note: isKnown(summary.throughput_ratio) && `${formatBytes(bytes / elapsed)}/s` };
  return figuresCard([
    ...pauseFigures(summary),
    stalls.count > 0 && {
      label: 'Stalls', value: formatCount(stalls.count), note: `took ${formatDuration(stalls.total_seconds)}, longest ${formatDuration(stalls.max_seconds)}`,
    },
    failures > 0 && { label: 'Failed evacuations', value: formatCount(failures), note: 'no room to copy to' },
    cycles.count > 0 && {
      label: 'Concurrent cycles', value: formatCount(cycles.count), note: isKnown(cycles.total_seconds) && `ran for ${formatDuration(cycles.total_seconds)}`,
    },
    bytesFigure('Allocated', heap.allocated_bytes),
    bytesFigure('Promoted', heap.promoted_bytes),
    isKnown(heap.peak_after_gc_bytes) && {
      label: 'Most heap after GC', value: formatBytes(heap.peak_after_gc_bytes),
      note: isKnown(heap.last_after_gc_bytes) && `${formatBytes(heap.last_after_gc_bytes)} at the end`,
    },
  ].filter(Boolean));
}

// A column is [heading, kind, text of a row, whether it is minor].
const tableOf = (id, title, columns, rows) => tableCard({
  id, title,
  columns: columns.map(([heading, kind, , minor]) => ({ heading, kind, minor })),
  rows: rows.map((row) => columns.map(([, , textOf]) => ({ text: textOf(row) }))),
});

const durationColumn = (heading, key, isMinor) => [heading, 'number', (row) => formatDuration(row[key]), isMinor];
const KIND_COLUMN = ['Kind', 'words', ({ kind }) => inWords(kind)];
const COUNT_COLUMN = ['Count', 'number', ({ count }) => formatCount(count)];

function summaryTables({ pauses, kinds, causes, phases, worst_pauses: worst }, axis) {
  const shareColumn = ['Share', 'number', ({ total_seconds: seconds }) =>
    [meter(seconds / pauses.total_seconds), element('span.share', formatPercent(seconds / pauses.total_seconds))]];
  return [
    tableOf('worst', 'Worst pauses', [
      durationColumn('Length', 'seconds'),
      KIND_COLUMN,
      ['Ended', 'moment', ({ at }) => element('button.link', { 'data-at': at, 'data-key': at, title: 'Zoom to this pause' }, axis.moment(at))],
      ['Cause', 'words', ({ cause, evacuation_failed: failed }) => joinKnown([cause, failed && 'evacuation failed'], ', ')],
    ], worst),
    tableOf('causes', 'Time by cause', [
      ['Cause', 'words', ({ cause }) => cause ?? 'none logged'], KIND_COLUMN, [...COUNT_COLUMN, true],
      durationColumn('Longest', 'max_seconds', true), durationColumn('Total', 'total_seconds'), shareColumn,
    ], causes),
    tableOf('kinds', 'Pauses by kind', [
      KIND_COLUMN, COUNT_COLUMN, durationColumn('Total', 'total_seconds'), durationColumn('p50', 'p50_seconds'),
      durationColumn('p95', 'p95_seconds'), durationColumn('p99', 'p99_seconds'), durationColumn('Longest', 'max_seconds'),
    ], kinds.length > 1 ? [...kinds, { kind: 'all', ...pauses }] : kinds),
    tableOf('phases', 'Time by phase of young and mixed pauses', [
      ['Phase', 'words', ({ phase }) => inWords(phase)], durationColumn('Total', 'total_seconds'), shareColumn,
    ], phases),
  ];
}

function logVerdict({ findings, why_no_pauses: whyNoPauses, heap }) {
  const silence = whyNoPauses && verdictCard('unsure', whyNoPauses.startsWith('No ') ? whyNoPauses : 'This log does not show its pauses',
    !whyNoPauses.startsWith('No ') && element('p', withFlags(whyNoPauses)));
  const nothingFound = findings.length === 0 && !silence && isKnown(heap.last_after_gc_bytes) &&
    verdictCard('unsure', 'No findings in what a GC log can show', element('p', 'CPU, threads and memory outside the heap need the running JVM.'));
  return [findings.map(findingCard), silence, nothingFound];
}

function thinningNotes({ rows }) {
  const names = { pauses: 'pauses', stalls: 'stalls', cycles: 'cycles', heap: 'heap sizes' };
  return Object.entries(names).filter(([key]) => rows[key].group_size > 1).map(([key, name]) =>
    `There are too many ${name} to keep, so a dot shows the extreme of ${rows[key].group_size} neighbours. ` +
    'The figures of the whole log count them all; --since and --until give a part in full.');
}
