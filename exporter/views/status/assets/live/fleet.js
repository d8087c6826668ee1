// The table of all JVMs.

const containsText = (wanted, ...texts) => texts.join(' ').toLowerCase().includes(wanted.trim().toLowerCase());

// A coloured dot and a headline, with the one thing to look at under it.
const stateText = (state, headline, subject) =>
  element(`span.state.${state}`, headline, subject && element('span.subject', breakable(subject)));

const fleetHeading = () => element('h1.spoken', { tabindex: -1, 'data-key': '?heading' }, 'All JVMs');

const fleetTabs = (view) => linkRow('tabs', 'Views',
  viewLink('tab jvms', '#', 'JVMs', view !== 'incidents'),
  viewLink('tab incidents', addressOf('', { view: 'incidents' }), 'Incidents', view === 'incidents'));

// A JVM's name leads to its page, and its state straight to the finding or the exit.
function fleetTable({ table, entries }, wanted) {
  const rowOf = ([title, headline, ...figures], index) => {
    const { name, state, finding, subject } = entries[index];
    const text = finding ? viewLink(`state ${name}`, addressOf(name, { finding }), headline.text) : headline.text;
    return [{ text: linkTo(name, title.text) }, { text: stateText(state, text, subject) }, ...figures];
  };
  const rows = table.rows.map(rowOf).filter((_, index) => containsText(wanted, entries[index].name, table.rows[index][0].text));
  return rows.length > 0
    ? [tableCard({ ...table, rows }), element('p.footnote', 'Cores, and GC as the share of time in pauses, are over the last 15 s.')]
    : element('p.empty', `No JVM's name contains "${wanted.trim()}".`);
}

const noTargets = ({ search }) => element('div.empty', element('h2', 'No JVM in sight'),
  element('p', withFlags(search), ' It keeps looking.'),
  element('p', 'In a pod, it sees the JVM only with ', element('code', 'shareProcessNamespace: true'), '.'),
  element('p', element('code', 'jvmpulse check'), ' says what can be read, and how to get the rest.'));

const recordNotice = (problem) => problem && verdictCard('troubled.record', problem.title,
  element('p', withFlags(problem.summary), ' What happens meanwhile is lost when jvmpulse stops.'),
  problem.detail && element('p', problem.detail), problem.remedy && element('p.remedy', withFlags(problem.remedy)));

// What a tab in the background should say: deaths first.
function fleetAlarms({ targets, view: { entries } }) {
  const dead = entries.filter(({ state }) => state === 'died');
  const findings = targets.flatMap((one) => one.findings).length;
  return [dead.length > 0 && `${dead.length === 1 ? dead[0].name : counted(dead.length, 'JVM')} died`, findings > 0 && counted(findings, 'finding')];
}
