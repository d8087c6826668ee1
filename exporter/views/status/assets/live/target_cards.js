// One target's page but for the charts. The words and figures come ready from exporter/views/wording.

const verdictOf = (state, { title, sentences }, more) =>
  title && verdictCard(state, title, sentences.map((sentence) => element('p', withFlags(sentence))), more);

function sourcesCard(sources) {
  const entry = ({ title, state, summary, detail, remedy }) => element(`li.${state}`,
    element('p', element('span.state', title), ' ', withFlags(summary)),
    detail && element('p.detail', detail),
    remedy && element('p.remedy', withFlags(remedy)));
  return sources.length > 0 && element('section.card.sources', element('h2', 'What can be read'), element('ul', sources.map(entry)));
}

// The stacks and the memory of a JVM that has ended are those that were kept at its exit.
function targetTabs({ name, isRunning, hasProcess }, current) {
  const tab = (view, text, parameters = { view }) => viewLink(`tab ${view}`, addressOf(name, parameters), text, view === current);
  return linkRow('tabs', 'Views', tab('overview', 'Overview', {}),
    hasProcess && Object.entries(EVIDENCE).map(([view, { title }]) => tab(view, title, isRunning ? { view } : { finding: 'exit', view })),
    tab('incidents', 'Incidents'));
}

function targetHeader(jvm, currentTab) {
  const { name, title, view, isListed } = jvm;
  return [backLink(), heading(view?.title ?? title, view?.description ?? (isListed ? '' : 'not running now')), targetTabs(jvm, currentTab)];
}

// Each leads on to what is behind it, and to its place on the charts.
function findingCards({ name, view, isRunning, behind: views }) {
  return view.findings.map((finding) => {
    const behind = views[finding.name];
    const to = (step) => addressOf(name, { finding: finding.name, view: step });
    const link = (step, text) => viewLink(`${step} ${finding.name}`, to(step), text);
    return findingCard(finding, {
      when: !isRunning && 'held until it ended',
      href: to(behind),
      more: linkRow('steps', finding.title, behind && link(behind, EVIDENCE[behind].title), link('charts', 'Charts')),
    });
  });
}

// A death comes before all but a critical finding. The verdict on a running JVM only adds to its findings.
function targetOverview(jvm) {
  const { name, view, isRunning } = jvm;
  const toExit = linkRow('steps', 'Its end', viewLink('exit', addressOf(name, { finding: 'exit' }), 'What led to it'));
  const restart = view.restart && (view.has_died
    ? verdictCard('died.restart', 'It died and was restarted', element('p', view.restart), toExit)
    : element('p.card.restart', view.restart));
  const findings = findingCards(jvm);
  if (!isRunning) return [verdictOf(view.state, view.verdict, toExit), findings, figuresCard(view.figures)];
  const isClear = jvm.verdict === 'clear';
  return [view.state === 'died' && restart, findings, view.state !== 'died' && restart,
    verdictOf(isClear && !view.has_died ? 'calm' : 'unsure', view.verdict), figuresCard(view.figures)];
}

const targetDetails = ({ view }) => [view.tables.map(tableCard), notesCard('Worth knowing', view.notes), sourcesCard(view.sources)];

const goneTarget = ({ name }, lastSeen) => verdictCard('ended', 'Not running',
  element('p', `It was last seen at ${formatMoment(lastSeen)}. The charts below are from the record.`),
  linkRow('steps', 'Its end', viewLink('exit', addressOf(name, { finding: 'exit' }), 'How it ended')));

const unknownTarget = (name) => [backLink(), element('div.empty', element('h1', { tabindex: -1, 'data-key': '?heading' }, `No JVM named ${name}`),
  element('p', 'It is not running, and the record has nothing of it. It will appear here when it starts.'))];

const waitingFor = (what) => element('p.waiting', { role: 'status' }, `Loading ${what}…`);
