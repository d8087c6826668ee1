// The file of `jvmpulse report`, from the data at the end of the document.

const SECTIONS_OPEN_AT_FIRST = 5;

class RecordReport {
  constructor(whole) {
    const nodes = (name) => [...document.querySelectorAll(`script.${name}`)];
    const [histories, attachments] = [nodes('history'), nodes('attachment')];
    const parse = (node) => node && JSON.parse(node.textContent);
    const data = {
      history: ({ name }) => parse(histories[whole.jvms.findIndex((jvm) => jvm.name === name)]),
      behind: ({ name }) => whole.behind[name] ?? 'threads',
      has: (id) => whole.attached.includes(id),
      attachment: (id) => parse(attachments[whole.attached.indexOf(id)]),
    };
    const jvms = jvmsOf(whole);
    this.sections = [];
    this.complaint = element('div');
    const asked = joinKnown([isKnown(whole.since) && `from ${UTC.moment(whole.since)}`, isKnown(whole.until) && `until ${UTC.moment(whole.until)}`], ' ');
    if (jvms.length === 0) {
      part('overview').append(heading('Report', asked), emptyStory(whole), ...reportNotes(whole, 0));
      return;
    }
    const to = Math.max(...jvms.map((jvm) => jvm.to));
    const range = { from: Math.min(to - 60, ...jvms.map(({ from }) => from)), to };
    const moment = momentWriter(range);
    const title = jvms.length === 1 ? jvms[0].name : 'What happened';
    document.title = `${title} · ${UTC.reading(range.to).slice(0, 10)} · jvmpulse`;
    this.sections = jvms.map((jvm) => new JvmSection(jvm, data, moment));
    part('overview').append(heading(title, `${UTC.reading(range.from)} to ${moment(range.to)}, in UTC`), this.complaint,
      storyCard(jvms, Math.max(whole.watched_jvms, jvms.length), moment), ...reportNotes(whole, range.to),
      new Timeline(jvms, range, moment).node, element('div.jvms', this.sections.map(({ node }) => node)));
    const troubled = this.sections.filter(({ jvm }) => jvm.incidents.some(isTrouble));
    for (const section of troubled.length > 0 ? troubled.slice(0, SECTIONS_OPEN_AT_FIRST) : this.sections.slice(0, 1)) section.open();
    this.listen();
    this.followAddress();
  }

  listen() {
    addEventListener('hashchange', () => this.followAddress());
    addEventListener('click', ({ target }) => target.closest('a[href]')?.hash === location.hash && this.followAddress());
    let shut = [];
    addEventListener('beforeprint', () => {
      document.documentElement.classList.add('printing');
      const wereOpen = new Set(document.querySelectorAll('details[open]'));
      for (const section of this.sections.filter(({ jvm, node }) => node.open || jvm.incidents.length > 0)) section.openForPaper();
      shut = [...document.querySelectorAll('details[open]')].filter((node) => !wereOpen.has(node));
    });
    addEventListener('afterprint', () => {
      document.documentElement.classList.remove('printing');
      for (const node of shut) node.open = false;
    });
  }

  followAddress() {
    const { name, parameters } = currentAddress();
    const section = this.sections.find(({ jvm }) => jvm.name === name);
    const lacksIncident = parameters.incident && !section?.jvm.incidents.some(({ id }) => id === parameters.incident);
    const complaint = name !== '' && (!section ? `This report has no JVM named ${name}` : lacksIncident && 'That incident is not in this report');
    show(this.complaint, complaint && verdictCard('unsure', complaint));
    if (complaint) scrollTo(0, 0);
    else section?.visit(parameters);
  }
}

// Each with its incidents, the oldest first. Past the limit of JVMs, one has its incidents and no charts.
function jvmsOf({ jvms, incidents }) {
  const byName = new Map(jvms.map((jvm) => [jvm.name, { ...jvm, incidents: [] }]));
  for (const incident of incidents.toSorted((one, other) => one.opened - other.opened || isExit(one) - isExit(other))) {
    const { target: name, opened, last_seen: lastSeen } = incident;
    if (!byName.has(name)) byName.set(name, { name, from: opened, to: Math.max(opened, lastSeen), lives: [], unsampled: [], incidents: [] });
    byName.get(name).incidents.push(incident);
  }
  return [...byName.values()].map((jvm) => ({ ...jvm, lead: leadOf(jvm.incidents) }));
}

function reportNotes({ notes, record, incidents, jvms, watched_jvms: watched }, to) {
  const isStale = !record.live && record.newest <= to + 1 && incidents.some(({ closed }) => !isKnown(closed));
  return [
    ...notes,
    isStale && `jvmpulse was not running when this was written. What is shown as open was open at ${UTC.moment(record.newest)}.`,
    watched > jvms.length && `Only ${jvms.length} of the ${watched} JVMs have their charts here. Name one to get a report of it.`,
  ].filter(Boolean).map((note) => element('p.footnote', withFlags(note)));
}

addEventListener('DOMContentLoaded', () => {
  document.body.classList.add('record');
  let whole;
  try {
    whole = JSON.parse(document.querySelector('script.whole').textContent);
  } catch {
    return show(part('overview'), verdictCard('troubled', 'This file is cut off', element('p', withFlags('Write it again with `jvmpulse report`.'))));
  }
  show(part('machine'), `Report written ${UTC.moment(whole.time)}`);
  window.report = new RecordReport(whole);
});
