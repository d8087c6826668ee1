// What a JVM's memory holds, from the answer of api/v1/memory: who holds the heap, the resident parts, and what grew.

const HOLDERS_AT_FIRST = 5;
const ROWS_OF_CLASSES = 12;

const formatGrowth = (format) => orUnknown((amount) => `${amount < 0 ? '−' : '+'}${format(Math.abs(amount))}`);
const reasonInWords = (reason) => (reason === 'first_sample' ? 'not read yet' : reason.replaceAll('_', ' '));
const nameCell = (name) => ({ text: name ? breakable(name) : UNKNOWN });
const columnsOf = (name, ...numbers) => [{ heading: name, kind: 'name' }, ...numbers.map((heading) => ({ heading, kind: 'number' }))];

function shareCell(bytes, whole) {
  const ratio = Math.min(bytes / whole, 1);
  return isKnown(bytes) && whole > 0 ? { text: formatPercent(ratio), meter: ratio } : { text: '' };
}

// `amounts` has the functions that write bytes and counts, as they are or as growth.
function holderEntry({ name, path, bytes, elements, soft }, whole, amounts, subject) {
  const { text: share, meter: ratio } = shareCell(bytes, whole);
  return element(name === subject ? 'li.holder.named' : 'li.holder',
    element('p.holder-head', element('b.holder-name', breakable(name)),
      element('span.amount', element('b', amounts.bytes(bytes)), isKnown(ratio) && [meter(ratio), element('span.share', share)])),
    path.length > 1 && element('ol.path', { 'aria-label': 'Path from a root' },
      path.map((step, index) => element(index === 0 && step === name ? 'li.spoken' : 'li', breakable(step)))),
    elements && element('p.detail', `${amounts.count(elements.objects)} × `, breakable(elements.class)),
    soft && element('p.detail', 'Held softly: the JVM frees it when it needs the room.'));
}

// The one that a finding names is always in sight.
function holderList(holders, whole, amounts, subject) {
  const entry = (holder) => holderEntry(holder, whole, amounts, subject);
  const isInSight = (holder, index) => index < HOLDERS_AT_FIRST || holder.name === subject;
  const rest = holders.filter((holder, index) => !isInSight(holder, index));
  return [element('ul.holders', holders.filter(isInSight).map(entry)),
    rest.length > 0 && element('details.more', element('summary', `${rest.length} more`), element('ul.holders', rest.map(entry)))];
}

// The classes, the loaders and the owners of native memory, of a trace or of what grew between two.
function heapTables({ bytes, classes, loaders, native_owners: owners }, amounts, { id, titles }) {
  const holderColumn = { heading: 'Held by', kind: 'name' };
  const count = (amount) => ({ text: amounts.count(amount) });
  const table = (name, columns, items, cellsOf) => {
    const rows = (items ?? []).slice(0, ROWS_OF_CLASSES).map(cellsOf);
    const isEverKnown = (_, column) => rows.some((row) => row[column].text !== UNKNOWN);
    return tableCard({ id: `${id}${name}`, title: titles[name], columns: columns.filter(isEverKnown), rows: rows.map((row) => row.filter(isEverKnown)) });
  };
  const whole = Math.max(bytes, classes.reduce((sum, one) => sum + one.bytes, 0));
  return [
    table('classes', columnsOf('Class', 'Objects', 'Size', 'Share'), classes,
      (one) => [nameCell(one.class), count(one.objects), { text: amounts.bytes(one.bytes) }, shareCell(one.bytes, whole)]),
    table('loaders', [...columnsOf('Class of loader', 'Loaders', 'Classes'), holderColumn], loaders,
      (one) => [nameCell(one.class), count(one.loaders), count(one.classes), nameCell(one.holder?.name)]),
    table('owners', [...columnsOf('Class', 'Objects', 'Outside'), holderColumn], owners,
      (one) => [nameCell(one.class), count(one.objects), { text: amounts.bytes(one.native_bytes) }, nameCell(one.holder?.name)]),
  ];
}

function growthCards({ heap, resident }, subject) {
  const amounts = { bytes: formatGrowth(formatBytes), count: formatGrowth(formatLargeCount) };
  const titleOf = (what, { bytes, seconds }) => `${what} in ${formatRoughDuration(seconds)}: ${amounts.bytes(bytes)}`;
  const holders = heap?.holders ?? [];
  const grown = Math.max(heap?.bytes, holders.reduce((sum, { bytes }) => sum + bytes, 0));
  const rows = resident?.parts.filter(({ bytes }) => Math.abs(bytes) >= 1024).map(({ title, bytes }) => [{ text: title }, { text: amounts.bytes(bytes) }]);
  const titles = { classes: 'Classes that grew', loaders: 'Loaders that grew', owners: 'Owners of native memory that grew' };
  return [
    isKnown(heap?.bytes) && element('section.card.growth', element('h2', titleOf('Growth of the heap', heap)),
      holders.length > 0 ? holderList(holders, grown, amounts, subject) : element('p.detail', 'No holder grew.')),
    resident && tableCard({ id: 'grown-parts', title: titleOf('Growth of resident memory', resident), columns: columnsOf('Part', 'Change'), rows }),
    heap ? heapTables(heap, amounts, { id: 'grown-', titles }) : [],
  ];
}

function holdersCard({ heap, heap_reason: reason }, amounts, subject, moment) {
  const card = (...content) => element('section.card.heap', element('h2', 'Who holds the heap'), content);
  if (!heap) return card(element('p.detail', `Not known: ${reasonInWords(reason)}.`));
  const coverage = heap.thinned ? `The trace was thinned to ${formatPercent(heap.coverage)} of the objects, so sizes are estimates.` : '';
  if (!heap.holders) return card(element('p.detail', `Not known: ${reasonInWords(heap.reason)}. The classes count garbage too. ${coverage}`));
  return card(
    element('p.detail', `${formatBytes(heap.bytes)} in ${formatLargeCount(heap.objects)} objects were reachable at ${moment(heap.time)}. ${coverage}`),
    holderList(heap.holders, heap.bytes, amounts, subject));
}

function residentCard({ resident, resident_reason: reason }) {
  if (!resident) return element('section.card', element('h2', 'Resident memory'), element('p.detail', `Not known: ${reasonInWords(reason)}.`));
  const row = ({ title, bytes, reason: why }) => [{ text: [title, why && element('span.detail', ` (${reasonInWords(why)})`)] },
    { text: formatBytes(bytes) }, shareCell(bytes, resident.bytes)];
  const swapped = resident.swapped_bytes > 0 ? `; ${formatBytes(resident.swapped_bytes)} more is swapped out` : '';
  return tableCard({
    id: 'resident', title: `Resident memory: ${formatBytes(resident.bytes)}${swapped}`, columns: columnsOf('Part', 'Size', 'Share'),
    rows: [...resident.parts].sort((one, other) => (other.bytes ?? -1) - (one.bytes ?? -1)).map(row),
  });
}

class MemoryView {
  // The holder that a finding's `subject` names, or that was searched for, is set apart.
  constructor(memory, { search, subject = search, moment = formatMoment } = {}) {
    const amounts = { bytes: formatBytes, count: formatLargeCount };
    const titles = { classes: 'Largest classes', loaders: 'Class loaders', owners: 'Objects that own native memory' };
    const [grownHolders, grownParts, [grownClasses, ...grownOutside]] = growthCards(memory.growth, subject);
    const [classes, ...outside] = memory.heap ? heapTables(memory.heap, amounts, { id: '', titles }) : [];
    this.node = element('div.memory',
      element('div.column', holdersCard(memory, amounts, subject, moment), grownHolders, grownClasses, classes),
      element('div.column', residentCard(memory), grownParts, grownOutside, outside, notesCard('About these figures', memory.notes)));
  }
}
