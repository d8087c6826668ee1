// One target's page but for the charts. The words and figures come ready from model/target_view.h.

function verdictOf({ state, verdict: { title, sentences } }) {
  return title && verdictCard(state, title, sentences.map((sentence) => element('p', withFlags(sentence))));
}

function sourcesCard(sources) {
  const entry = ({ title, state, summary, detail, remedy }) => element(`li.${state}`,
    element('p', element('span.state', title), ' ', withFlags(summary)),
    detail && element('p.detail', detail),
    remedy && element('p.remedy', withFlags(remedy)));
  return sources.length > 0 && element('section.card.sources', element('h2', 'What can be read'), element('ul', sources.map(entry)));
}

const backLink = () => element('a.back', { href: '#' }, '← All JVMs');

// How a JVM ended comes before its last findings. Of a running one the verdict only adds to them.
function verdictAndFindings(view) {
  const cards = [verdictOf(view), view.findings.map(findingCard)];
  return ['died', 'ended'].includes(view.state) ? cards : cards.reverse();
}

const targetOverview = ({ view }) => [
  backLink(), heading(view.title, view.description),
  verdictAndFindings(view), view.restart && element('p.card.restart', view.restart),
  figuresCard(view.figures),
];

const targetDetails = ({ view }) => [view.tables.map(tableCard), notesCard('Worth knowing', view.notes), sourcesCard(view.sources)];

// A listed target lacks its view only while jvmpulse cannot be asked for it.
function unknownTarget(name, { view }) {
  const [title, text] = view.entries.some((entry) => entry.name === name)
    ? [name, 'Its figures will appear when jvmpulse answers again.']
    : [`No JVM named ${name}`, 'It is not running, and has not ended lately. It will appear here when it starts.'];
  return [backLink(), element('div.empty', element('h1', { tabindex: -1 }, title), element('p', text))];
}

const noTargets = () => element('div.empty', element('h1', 'No JVM in sight'),
  element('p', 'jvmpulse keeps looking. In a pod, it sees the JVM only with ', element('code', 'shareProcessNamespace: true'), '.'),
  element('p', element('code', 'jvmpulse check'), ' says what can be read, and how to get the rest.'));
