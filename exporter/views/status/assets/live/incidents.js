// The list of incidents, and the page of one: its card, and the steps from it to its cause.

const INCIDENTS_AT_FIRST = 100;

// An address names an exit as the finding "exit".
const findingOf = ({ kind, name }) => (kind === 'exit' ? 'exit' : name);
const isOpen = ({ closed }) => closed === null;
const incidentAddress = (incident, parameters) =>
  addressOf(incident.target, { finding: findingOf(incident), incident: incident.id, ...parameters });

function incidentList({ incidents, notes }, { name, parameters }) {
  const { q: wanted = '' } = parameters;
  const count = Number(parameters.count) || INCIDENTS_AT_FIRST;
  const matches = incidents.filter(({ target, title, subject, name: finding }) => containsText(wanted, target, title, subject, finding));
  const rowOf = (incident) => {
    const { id, target, kind, title, severity, subject, opened, closed, attachments } = incident;
    const kept = Object.keys(EVIDENCE).filter((view) => attachments.some((one) => one.kind === view));
    return [
      { text: stateText(severity, viewLink(`incident ${id}`, incidentAddress(incident), title), subject) },
      name === '' && { text: target },
      { text: formatMoment(opened) },
      isOpen(incident) ? { text: 'still open', severity } : { text: kind === 'exit' ? '' : formatRoughDuration(closed - opened) },
      { text: kept.map((view) => viewLink(`${view} ${id}`, incidentAddress(incident, { view }), EVIDENCE[view].title)) },
    ].filter(Boolean);
  };
  const columns = [['What', 'name'], name === '' && ['JVM', 'words'], ['When', 'number'], ['Lasted', 'number'], ['Kept', 'words']];
  return [
    notes.map((note) => element('p.footnote', withFlags(note))),
    tableCard({
      id: 'incidents', title: 'Findings and exits, newest first', rows: matches.slice(0, count).map(rowOf),
      columns: columns.filter(Boolean).map(([text, kind]) => ({ heading: text, kind })),
    }) || element('p.empty', incidents.length > 0 ? `No incident contains "${wanted.trim()}".` : 'The record has no finding and no exit.'),
    linkRow('steps', 'More',
      matches.length > count && viewLink('more', addressOf(name, { ...parameters, count: 10 * count }), `Show more (${matches.length - count} left)`),
      reportLink({ target: name, since: '24h' }, 'Report of the last day')),
  ];
}

// What the status has of a JVM's findings and its last exit, as incidents. They are public, and ahead of the record.
function statusIncidents({ name: target, view, isRunning }) {
  if (!view) return [];
  const common = { target, attachments: [] };
  const { time, reason, ...words } = view.exit ?? {};
  return [
    ...view.findings.map((finding) => ({ ...common, ...finding, kind: 'finding', closed: isRunning ? null : time })),
    view.exit && { ...common, ...words, kind: 'exit', name: reason, severity: view.has_died ? 'critical' : 'info', opened: time, closed: time },
  ].filter(Boolean);
}

// Of the findings that an address names, the one that is open, or else the latest.
function incidentOfFinding(names, recorded, jvm) {
  const sameEndSeconds = 5;
  const fits = (incident) => names.split(',').includes(findingOf(incident));
  const now = statusIncidents(jvm).find(fits);
  const earlier = recorded.filter(fits);
  if (now && isOpen(now)) return earlier.find((one) => isOpen(one) && one.name === now.name) ?? now;
  const latest = earlier.find(isOpen) ?? earlier[0];
  return latest && !(now?.closed > (latest.closed ?? Infinity) + sameEndSeconds) ? latest : now;
}

// An open one reads as it does now.
function asItStands(incident, jvm) {
  const now = isOpen(incident) && jvm.view?.findings.find(({ name }) => name === incident.name);
  return { ...incident, ...now };
}

// What can be shown of it: what was kept, and while it is open, what can be taken now.
const stepsOf = (incident, jvm) => Object.keys(EVIDENCE).filter((view) =>
  incident.attachments.some(({ kind }) => kind === view) || (isOpen(incident) && jvm.isRunning && jvm.hasProcess));

// Where the cause is most likely to be seen. Of an exit with no clue, that is what its threads did last.
const firstStepOf = ({ kind, name }, { behind }) => behind[name] ?? (kind === 'exit' ? 'threads' : 'charts');

// Of an exit, the findings that held until then; of a finding, the exit that ended it.
function relatedIncidents(incident, recorded) {
  return recorded.filter((other) => other.life === incident.life &&
    (incident.kind === 'exit' ? other.end === 'exit' : incident.end === 'exit' && other.kind === 'exit'));
}

function relatedLinks(incident, related) {
  return related.length > 0 && element('p.related', incident.kind === 'exit' ? 'It ended with: ' : 'It held until the JVM ended: ',
    related.map((other, index) => [index > 0 && '; ', viewLink(`incident ${other.id}`, incidentAddress(other), other.title),
      other.subject && [' (', breakable(other.subject), ')']]));
}

function incidentOverview(incident, { steps, step, recorded }) {
  const link = (view, text) => viewLink(`step ${view}`, incidentAddress(incident, { view }), text, view === step);
  const when = isKnown(incident.opened) ? incidentPeriod(incident) : isOpen(incident) ? 'open' : 'held until it ended';
  const isPast = incident.kind === 'finding' && !isOpen(incident) && incident.id;
  return incidentCard({ ...incident, ...isPast && { evidence: `At the time: ${incident.evidence}` } }, {
    when: joinKnown([when, incident.episodes > 1 && `it came ${incident.episodes} times`, incident.description]),
    more: [relatedLinks(incident, relatedIncidents(incident, recorded)),
      linkRow('steps', 'From the incident to its cause', steps.map((view) => link(view, EVIDENCE[view].title)),
        link('charts', 'Charts'), incident.id && reportLink({ incident: incident.id }, 'File for the ticket'))],
  });
}

// What the evidence panel shows for a step: the attachment that the address names, or else the newest. `whole` is the
// request for the incident with its attachments' data.
function incidentReading(incident, { jvm, view, parameters, whole, recorded }) {
  const ofView = (attachments = []) => attachments.filter(({ kind }) => kind === view);
  const fetched = ofView(whole.answer?.attachments);
  const kept = fetched.length > 0 ? fetched : ofView(incident.attachments);
  const canTake = isOpen(incident) && jvm.isRunning;
  const chosen = canTake && parameters.taken === 'now' ? null : kept.find(({ id }) => id === parameters.taken) ?? kept.at(-1);
  const link = (taken, text, isCurrent) => viewLink(`taken ${taken}`, incidentAddress(incident, { view, taken }), text, isCurrent);
  const isLost = whole.answer && !whole.request && { text: 'It is no longer in the record.' };
  // An exit has no subject of its own.
  const [{ subject } = {}] = [incident, ...relatedIncidents(incident, recorded).filter(({ name }) => jvm.behind[name] === view)]
    .filter((one) => one.subject);
  return {
    view,
    subject,
    kept: chosen && { id: chosen.id, answer: chosen.data, failure: !chosen.data && (whole.failure ?? isLost) },
    address: (changes) => incidentAddress(incident, { ...parameters, view, taken: 'now', ...changes }),
    times: kept.length + canTake > 1 && linkRow('segments', 'When it was taken',
      kept.map((one) => link(one.id, formatMoment(one.time), one === chosen)), canTake && link('now', 'Now', !chosen)),
  };
}

const noSuchIncident = ({ finding, incident }) => verdictCard('unsure.no-incident', 'No such incident', element('p', incident
  ? 'It is not in the record, which drops the oldest when it is full.'
  : finding === 'exit' ? 'The record has no exit of this JVM.' : `The finding ${finding.replaceAll(',', ' or ')} does not hold, and is not in the record.`));
