// One target: its entry in the list, and all of its page but the charts.

const DISPLAY_NAMES = {
  hotspot: 'HotSpot', openj9: 'OpenJ9', g1: 'G1', zgc: 'ZGC', cms: 'CMS', parallel: 'Parallel', serial: 'Serial', shenandoah: 'Shenandoah',
};
const CLOCK_NOTES = { uptime: 'times are uptime', ordinal: 'pauses are in order, without times' };

const hasEnded = (target) => 'last_seen' in target;
const displayName = (name) => (Object.hasOwn(DISPLAY_NAMES, name) ? DISPLAY_NAMES[name] : name);

function targetLink(target, isChosen) {
  const findings = target.findings ?? [];
  const state = hasEnded(target) ? 'ended' : findings.length > 0 ? 'troubled' : 'calm';
  const more = findings.length > 1 ? ` (+${findings.length - 1})` : '';
  const calmSummary = target.log ? counted(target.log.pauses, 'pause') : 'No findings';
  const summary = { ended: 'Ended', troubled: findings[0]?.title + more, calm: calmSummary }[state];
  const attributes = { href: `#${encodeURIComponent(target.name)}`, title: target.name, 'aria-current': isChosen };
  return element(`a.${state}`, attributes,
    element('span.name', target.name),
    element('span.use', isKnown(target.cpu?.utilization_ratio) && `${formatPercent(target.cpu.utilization_ratio)} CPU`),
    element('span.summary', summary));
}

function logPeriod({ log, history, vm }) {
  if (log.clock !== 'date') return CLOCK_NOTES[log.clock];
  const { time } = history.pauses;
  return `${formatUtc(time[0])} to ${formatUtc(time.at(-1))} ${vm === 'hotspot' ? 'UTC' : 'as logged'}`;
}

function heading(target) {
  const vm = [displayName(target.vm), target.version].filter(Boolean).join(' ');
  const facts = [vm, displayName(target.gc), target.pid && `pid ${target.pid}`, target.log && logPeriod(target)];
  return element('header.heading', element('h1', target.name), element('p', joinKnown(facts)));
}

function findingCard({ title, evidence, remedy }) {
  return element('article.finding', element('h2', title),
    element('p', withFlags(evidence)), element('p.remedy', withFlags(remedy)));
}

// "No findings" must not pass for "all is well" while the rules cannot see.
function noFindings({ collectors }) {
  const note = (kind, title, text) => element(`article.verdict.${kind}`, element('h2', title), element('p', text));
  if (!collectors.some(({ name }) => name === 'findings')) return note('unsure', 'Findings are off', 'The findings collector is disabled.');
  if (collectors.some(({ name, state }) => name === 'process_cpu' && state === 'warming_up')) {
    return note('unsure', 'Taking the first samples', 'Findings need a few seconds.');
  }
  const blind = collectors.filter(({ state, remedy }) => state === 'failed' || (state === 'unavailable' && remedy));
  if (blind.length === 0) return note('calm', 'No findings', 'Nothing that jvmpulse measures is slowing this process now.');
  const names = blind.map(({ name }) => name).join(', ');
  return note('unsure', 'No findings in what can be read', `No figures from ${names}. Sources, below, says how to get them.`);
}

function overview(target) {
  if (hasEnded(target)) {
    const text = `It was last seen at ${formatTimeOfDay(target.last_seen)}. The charts show its last minutes.`;
    return [heading(target), element('article.verdict.unsure', element('h2', 'This target has ended'), element('p', text))];
  }
  // Findings need a running JVM.
  if (target.log) return [heading(target), logFigures(target), outlook(target)];
  return [
    heading(target),
    element('div', { id: 'findings' }, target.findings.length > 0 ? target.findings.map(findingCard) : noFindings(target)),
    liveFigures(target),
    outlook(target),
  ];
}

function details(target, status) {
  if (hasEnded(target)) return [];
  const machineTroubles = status.machine?.collectors.filter(({ remedy }) => remedy) ?? [];
  // Of a finished log, only what a flag would have added is news.
  const collectors = target.collectors.filter(({ remedy }) => !target.log || remedy);
  return [poolsTable(target), threadsTable(target), pauseKindsTable(target), sourcesCard([...collectors, ...machineTroubles], target.gc_log)];
}

function noTargets() {
  return element('div.empty', element('h1', 'No JVM in sight'),
    element('p', 'jvmpulse keeps looking. In a pod, it sees the JVM only with ', element('code', 'shareProcessNamespace: true'), '.'),
    element('p', element('code', 'jvmpulse check'), ' says what can be read, and how to get the rest.'));
}
