// An incident, as api/v1/incidents gives it: a finding from its opening to its end, or an exit.

// What can be kept for one, by the kinds of its attachments.
const EVIDENCE = {
  threads: { title: 'Stacks', draw: (...given) => new StackGroups(...given) },
  profile: { title: 'Flame graph', draw: (...given) => new FlameGraph(...given) },
  memory: { title: 'Memory', draw: (...given) => new MemoryView(...given) },
};

// `moment` writes a time.
function incidentPeriod({ kind, opened, closed, seen, last_seen: lastSeen }, moment = formatMoment) {
  if (kind === 'exit') return seen === false ? `between ${moment(lastSeen)} and ${moment(opened)}` : `at ${moment(opened)}`;
  return isKnown(closed) ? `from ${moment(opened)}, for ${formatRoughDuration(closed - opened)}` : `open since ${moment(opened)}`;
}

// The options are those of findingCard.
const incidentCard = (incident, options) => findingCard(incident, { when: incidentPeriod(incident), ...options });
