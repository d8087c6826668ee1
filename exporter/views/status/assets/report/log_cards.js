// A summary, of a whole log or of a range, as figures and tables.

// For a pause that reaches past the range.
const wholeOf = ({ seconds, whole_seconds: whole }) => whole > seconds && `part of ${formatDuration(whole)}`;

function pauseFigures({ pauses, worst_pauses: worst, elapsed_seconds: elapsed, throughput_ratio: throughput }) {
  if (!pauses) return [{ label: 'Pauses', value: UNKNOWN, note: 'not in this log' }];
  return [
    { label: 'Pauses', value: formatCount(pauses.count), note: pauses.count > 0 && `took ${pauses.is_rough ? 'about ' : ''}${formatDuration(pauses.total_seconds)}` },
    isKnown(throughput) && { label: 'Throughput', value: formatThroughput(throughput), note: `of ${formatDuration(elapsed)}` },
    pauses.count > 0 && {
      label: 'Longest pause', value: formatDuration(pauses.max_seconds),
      note: wholeOf(worst[0]) || (pauses.count > 1 && isKnown(pauses.p50_seconds) && `median ${formatDuration(pauses.p50_seconds)}`),
    },
  ];
}

function summaryFigures(summary) {
  const { stalls, cycles, heap, elapsed_seconds: elapsed, evacuation_failures: failures } = summary;
  const growth = heap.growth_bytes_per_second;
  const [growthSeconds, growthPeriod] = growth * 60 >= 10 * 2 ** 20 ? [60, 'a minute'] : growth * 3600 >= 2 ** 20 ? [3600, 'an hour'] : [86400, 'a day'];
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
    growth > 0 && { label: 'Heap growth', value: formatBytes(growth * growthSeconds), note: `${growthPeriod}, after GC` },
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
      ['Ended', 'moment', ({ at }) => element('button.link.pause', { 'data-at': at, 'data-key': at, title: 'Zoom to this pause' }, axis.moment(at))],
      ['Cause', 'words', (pause) => joinKnown([pause.cause, pause.evacuation_failed && 'evacuation failed', wholeOf(pause)], ', ')],
    ], worst),
    tableOf('causes', 'Time by cause', [
      ['Cause', 'words', ({ cause }) => cause ?? 'none logged'], KIND_COLUMN, [...COUNT_COLUMN, true],
      durationColumn('Longest', 'max_seconds', true), durationColumn('Total', 'total_seconds'), shareColumn,
    ], causes),
    tableOf('kinds', 'Pauses by kind', [
      KIND_COLUMN, COUNT_COLUMN, durationColumn('Total', 'total_seconds'), durationColumn('p50', 'p50_seconds', true),
      durationColumn('p95', 'p95_seconds', true), durationColumn('p99', 'p99_seconds'), durationColumn('Longest', 'max_seconds'),
    ], kinds.length > 1 ? [...kinds, { kind: 'all', ...pauses }] : kinds),
    tableOf('phases', 'Time by phase of young and mixed pauses', [
      ['Phase', 'words', ({ phase }) => inWords(phase)], durationColumn('Total', 'total_seconds'), shareColumn,
    ], phases),
  ];
}

// Makes a button of each time in the node's text. `places` has each such time's place on the charts.
function withTimeButtons(node, places) {
  const times = Object.keys(places);
  if (!node || times.length === 0) return node;
  const anyTime = new RegExp(`(${times.map((time) => time.replaceAll('.', '\\.')).join('|')})`);
  for (const text of [...node.querySelectorAll('p, li')].flatMap(({ childNodes }) => [...childNodes].filter((child) => child instanceof Text)))
    text.replaceWith(...text.data.split(anyTime).map((piece, index) => (index % 2 === 1 ? timeButton(piece, { at: places[piece] }) : piece)));
  return node;
}

function datedFindingCard(finding) {
  const card = withTimeButtons(findingCard(finding), finding.places);
  const [worst] = finding.worst.filter(({ at, until }) => until > at);
  const stretch = worst ?? (finding.times.length > 0 && { at: finding.times[0].at, until: finding.times.at(-1).until });
  if (stretch) card.append(element('p.screen-only', timeButton(worst ? 'Show the worst stretch' : 'Show on the charts', stretch, finding.name)));
  return card;
}

// A phone has room for only a few of its columns.
function comparisonCard(table, logs, current) {
  const columns = table.columns.map((column) => ({ ...column, minor: !['Log', 'Findings', 'Throughput', 'Longest'].includes(column.heading) }));
  return tableCard(withLinks({ ...table, columns }, logs.map(({ name }) => name), current));
}

// The way to the logs beside this one, and back to the table of all.
function logSteps(logs, log) {
  const index = logs.indexOf(log);
  const step = (to, text) => logs[to] && element('a', { href: addressOf(logs[to].name), title: logs[to].name, 'data-key': text }, text);
  return logs.length > 2 && element('nav.log-steps.screen-only', element('button.link.back', `↑ Log ${index + 1} of ${logs.length}`),
    step(index - 1, 'Previous'), step(index + 1, 'Next'));
}

function logVerdict({ findings, leading_notes: notes, places, why_no_pauses: whyNoPauses, heap }) {
  const silence = whyNoPauses && verdictCard('unsure', whyNoPauses.startsWith('No ') ? whyNoPauses : 'This log does not show its pauses',
    !whyNoPauses.startsWith('No ') && element('p', withFlags(whyNoPauses)));
  const nothingFound = findings.length === 0 && !silence && isKnown(heap.last_after_gc_bytes) &&
    verdictCard('unsure', 'No findings in what a GC log can show', element('p', 'CPU, threads and memory outside the heap need the running JVM.'));
  return [findings.map(datedFindingCard), notes.map((note) => withTimeButtons(element('article.verdict.unsure.leading', element('p', withFlags(note))), places)),
    silence, nothingFound];
}

function thinningNotes({ rows, everyPause }) {
  const names = { pauses: 'pauses', stalls: 'stalls', cycles: 'cycles', heap: 'heap sizes' };
  return Object.entries(names).filter(([key]) => rows[key].group_size > 1).map(([key, name]) => element('p.thinned', withFlags(
    `There are too many ${name} to draw, so a dot shows the extreme of ${rows[key].group_size} neighbours. ` +
    `The figures of ${key === 'pauses' && everyPause ? 'any range' : 'the whole log'} count them all; --since and --until draw a part in full.`)));
}
