// The blocks that the live page and the report are made of.

// Sets commands in backquotes and command-line flags apart, so that they are easy to spot and to copy.
function withFlags(text) {
  const pieces = text.split(/(`[^`]+`|(?<=^|[\s(])(?:-X|--)[A-Za-z]\S*[^\s.,;:)])/);
  return pieces.map((piece, index) => (index % 2 === 1 ? element('code', piece.replace(/^`|`$/g, '')) : piece));
}

// A long name of a class or a method may break at its dots, and before a bracket.
const breakable = (name) => name.split(/(?<=[.$/])(?=\w)|(?=\()/).flatMap((piece, index) => (index > 0 ? [element('wbr'), piece] : piece));

const heading = (title, facts) =>
  element('header.heading', element('h1', { tabindex: -1, 'data-key': '?heading' }, title), element('p', facts));

// `when` stands beside the severity. With `href`, the subject leads to what is behind it. `more` ends the card.
const findingCard = ({ name, title, severity, subject, evidence, remedy }, { when, href, more } = {}) =>
  element(`article.finding.${severity}`,
    element('header', element('h2', title), element('p.severity', severity), when && element('p.when', when)),
    subject && element('p.subject', element(href ? 'a' : 'b', href ? { href, 'data-key': `?subject ${name}` } : {}, breakable(subject))),
    element('p', withFlags(evidence)),
    remedy && element('p.remedy', withFlags(remedy)),
    more);

const verdictCard = (state, title, ...content) => element(`article.verdict.${state}`, element('h2', title), content);

// A figure is lit, in the colour of its severity, when a finding is about it: the page has no thresholds of its own.
const litClass = (severity) => (severity ? `.lit.${severity}` : '');

const figuresCard = (figures) => element('dl.card.figures', figures.map(({ label, value, note, severity }) =>
  element(`div.figure${litClass(severity)}`, element('dt', label), element('dd.value', value), element('dd.note', note))));

const notesCard = (title, sentences) => sentences.length > 0 && element('section.card.notes',
  element('h2', title), element('ul', sentences.map((sentence) => element('li', withFlags(sentence)))));

const meter = (ratio) => element('span.meter', element('span', { style: `width: ${Math.min(ratio, 1) * 100}%` }));

// A table as wording/table.h has it. A cell's text may also be a node.
function tableCard({ id, title, columns, rows }) {
  const classOf = ({ kind, minor }) => `.${kind}${minor ? '.minor' : ''}`;
  const cell = ({ text, meter: ratio, severity }, index) => element(`td${classOf(columns[index])}${litClass(severity)}`,
    { 'data-label': columns[index].heading }, isKnown(ratio) ? [meter(ratio), element('span.share', text)] : text);
  return rows.length > 0 && element(`section.card.table-${id}`, element('h2', title),
    element('div.scrolls', { 'data-key': `?table ${id}` }, element('table',
      element('thead', element('tr', columns.map((column) => element(`th${classOf(column)}`, column.heading)))),
      element('tbody', rows.map((row) => element('tr', row.map(cell)))))));
}

// Makes the first cell of each row a link to what `names` has for that row.
const withLinks = (table, names, current) => ({
  ...table,
  rows: table.rows.map(([first, ...rest], row) => [{ text: linkTo(names[row], first.text, names[row] === current) }, ...rest]),
});
