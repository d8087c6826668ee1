// What happened, in a few sentences.

const STORIES_TOLD = 5;
// A finding that ended no longer than this before an exit may have led to it.
const LEAD_TO_EXIT_SECONDS = 300;

const UTC = utcAxis();
const SEVERITIES = ['critical', 'warning', 'info'];

const isExit = ({ kind }) => kind === 'exit';
const isTrouble = ({ severity, kind, name }) => severity !== 'info' || (kind === 'exit' && name === 'unknown');
// The graver first. Among equals an exit comes before a finding, and a newer one before an older.
const byGravity = (one, other) =>
  SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity) || isExit(other) - isExit(one) || other.opened - one.opened;

const ledTo = (exit) => (one) => !isExit(one) && one.life === exit.life && (one.closed ?? Infinity) >= exit.last_seen - LEAD_TO_EXIT_SECONDS;

const incidentHref = ({ target, id }) => addressOf(target, { incident: id });
const listed = (parts) => parts.flatMap((one, index) => [index > 0 && (index === parts.length - 1 ? ' and ' : ', '), one]);

// Times with their date only if the report has several days.
function momentWriter({ from, to }) {
  const isOneDay = UTC.reading(from).slice(0, 10) === UTC.reading(to).slice(0, 10);
  return (at) => (isOneDay && at >= from && at <= to ? UTC.reading(at).slice(11) : UTC.reading(at));
}

// A JVM's gravest incident, as {exit, finding}: an exit with the finding that led to it, or one of the two alone. A
// finding that names something to look at is preferred, and then the first, which is nearest to the cause.
function leadOf(incidents) {
  const [gravest] = incidents.toSorted(byGravity);
  if (!gravest) return {};
  const exit = isExit(gravest) ? gravest : incidents.find((one) => isExit(one) && ledTo(one)(gravest));
  const overlaps = (one) => !isExit(one) && one.life === gravest.life && one.opened <= (gravest.closed ?? Infinity) && (one.closed ?? Infinity) >= gravest.opened;
  const rank = (one) => 4 * isTrouble(one) + 2 * Boolean(one.subject && one.name !== 'out_of_memory') + (one.severity === 'critical');
  const [finding] = incidents.filter(exit ? ledTo(exit) : overlaps).sort((one, other) => rank(other) - rank(one) || one.opened - other.opened);
  return { exit, finding };
}

function findingSentence(finding, moment) {
  const { title, subject, opened, closed, end } = finding;
  const lasted = !isKnown(closed) ? ', and still open' : end === 'exit' ? ' until the exit' : `, for ${formatRoughDuration(closed - opened)}`;
  return [element('a', { href: incidentHref(finding) }, title), subject && [' (', element('b.subject', breakable(subject)), ')'],
    `, from ${moment(opened)}${lasted}. `];
}

function exitSentence(exit, moment) {
  const { title, opened, seen, last_seen: lastSeen, restarted } = exit;
  return [element('a', { href: incidentHref(exit) }, title),
    seen ? ` at ${moment(opened)}` : ` between ${moment(lastSeen)} and ${moment(opened)}, while jvmpulse was down`,
    isKnown(restarted) ? `, and started again at ${moment(restarted)}. ` : '. '];
}

function jvmStory({ name, incidents, lead: { exit, finding } }, moment) {
  const others = incidents.filter((one) => one !== exit && one !== finding);
  const exits = others.filter(isExit).length;
  const more = [[others.length - exits, 'finding'], [exits, 'exit']].filter(([count]) => count > 0).map(([count, noun]) => counted(count, `more ${noun}`));
  return element(`li.${incidents.toSorted(byGravity)[0].severity}`, element('b.state', name), ': ',
    finding && findingSentence(finding, moment), exit && exitSentence(exit, moment), more.length > 0 && element('span.detail', listed(more), '.'));
}

// A report never says that all was well: the record has only what could be checked.
function headline(jvms, watched) {
  const troubled = jvms.filter(({ incidents }) => incidents.some(isTrouble));
  const all = jvms.flatMap(({ incidents }) => incidents);
  const counts = [
    [all.filter(isExit), 'exit'],
    ...[['critical', 'critical finding'], ['warning', 'warning'], ['info', 'note']]
      .map(([severity, noun]) => [all.filter((one) => !isExit(one) && one.severity === severity), noun]),
  ].filter(([some]) => some.length > 0).map(([some, noun]) => counted(some.length, noun));
  const whom = watched === 1 ? jvms[0].name : counted(watched, 'JVM');
  if (troubled.length === 0) return counts.length === 0 ? `No finding and no exit is recorded for ${whom}` : [`No warning is recorded for ${whom}, only `, listed(counts)];
  return [watched === 1 ? whom : `${troubled.length} of ${whom}`, ' had trouble: ', listed(counts)];
}

function unsampledSentence(jvms, moment) {
  const lacking = jvms.filter(({ unsampled }) => unsampled.length > 0);
  const [longest] = lacking.flatMap(({ unsampled }) => unsampled).sort((one, other) => (other.to - other.from) - (one.to - one.from));
  const isTheOnlyOne = lacking.every(({ unsampled }) => unsampled.length === 1) && lacking.length === 1;
  return longest && element('p.detail.unsampled-note', `The record lacks samples of ${lacking.length === 1 ? lacking[0].name : counted(lacking.length, 'JVM')}`,
    `${isTheOnlyOne ? '' : ', at the longest'} from ${moment(longest.from)} until ${moment(longest.to)}. `,
    'Either jvmpulse was down and could find nothing, or they were dropped for room.');
}

function storyCard(jvms, watched, moment) {
  const told = jvms.filter(({ incidents }) => incidents.length > 0);
  const untold = told.slice(STORIES_TOLD).length;
  return element('section.card.story', element('h2', headline(jvms, watched)),
    told.length > 0 && element('ul', told.slice(0, STORIES_TOLD).map((jvm) => jvmStory(jvm, moment))),
    untold > 0 && element('p.detail', `The timeline has ${counted(untold, 'more JVM')} with findings or exits.`),
    unsampledSentence(jvms, moment));
}

// Why a report has no JVM in it.
function emptyStory({ record: { oldest, newest, live } }) {
  if (!isKnown(oldest)) return verdictCard('unsure', 'The record is empty', element('p', 'jvmpulse has not seen a JVM yet.'));
  return verdictCard('unsure', 'No JVM was watched in this time',
    element('p', `The record goes from ${UTC.moment(oldest)} until ${live ? 'now' : UTC.moment(newest)}.`));
}
