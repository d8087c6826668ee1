// The blocks that the live page and the report are made of.

// Sets the command-line flags in a remedy apart, so that they are easy to spot and to copy.
function withFlags(text) {
  const pieces = text.split(/((?<=^|[\s(])(?:-X|--)[A-Za-z]\S*[^\s.,;:)])/);
  return pieces.map((piece, index) => (index % 2 === 1 ? element('code', piece) : piece));
}

const heading = (title, facts) => element('header.heading', element('h1', { tabindex: -1 }, title), element('p', facts));

const findingCard = ({ title, severity, subject, evidence, remedy }) =>
  element(`article.finding.${severity}`,
    element('h2', title),
    element('p.severity', severity, subject && [': ', element('code', subject)]),
    element('p', withFlags(evidence)),
    element('p.remedy', withFlags(remedy)));

const verdictCard = (state, title, ...content) => element(`article.verdict.${state}`, element('h2', title), content);

// A figure is lit when a finding is about it: the page has no thresholds of its own.
const figuresCard = (figures) => element('dl.card.figures', figures.map(({ label, value, note, lit }) =>
  element(lit ? 'div.figure.lit' : 'div.figure', element('dt', label), element('dd.value', value), element('dd.note', note))));

const notesCard = (title, sentences) => sentences.length > 0 && element('section.card.notes',
  element('h2', title), element('ul', sentences.map((sentence) => element('li', withFlags(sentence)))));

const meter = (ratio) => element('span.meter', element('span', { style: `width: ${Math.min(ratio, 1) * 100}%` }));

// A table as model/table.h has it. A cell's text may also be a node.
function tableCard({ id, title, columns, rows }) {
  const classOf = ({ kind, minor }) => `.${kind}${minor ? '.minor' : ''}`;
  const cell = ({ text, meter: ratio, lit }, index) => element(`td${classOf(columns[index])}${lit ? '.lit' : ''}`,
    isKnown(ratio) ? [meter(ratio), element('span.share', text)] : text);
  return rows.length > 0 && element(`section.card.table-${id}`, element('h2', title),
    element('div.scrolls', element('table',
      element('thead', element('tr', columns.map((column) => element(`th${classOf(column)}`, column.heading)))),
      element('tbody', rows.map((row) => element('tr', row.map(cell)))))));
}

// Makes the first cell of each row a link to what `names` has for that row.
const withLinks = (table, names, current) => ({
  ...table,
  rows: table.rows.map(([first, ...rest], row) => [{ text: linkTo(names[row], first.text, names[row] === current) }, ...rest]),
});
