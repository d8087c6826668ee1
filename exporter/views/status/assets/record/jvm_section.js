// One JVM's part of the report: its charts, and its incidents with what was kept of them. It is drawn when it is opened.

const LEAD_SHOWN_SECONDS = 600;
const STACKS_PRINTED = 3;

// Calls `fill` once, as soon as the `details` element is open. Returns a function that opens it at once: "toggle" comes
// too late for a printer.
function fillWhenOpen(details, fill) {
  let isFilled = false;
  const fillOnce = () => {
    if (isFilled || !details.open) return;
    isFilled = true;
    fill();
  };
  details.addEventListener('toggle', fillOnce);
  return () => {
    details.open = true;
    fillOnce();
  };
}

class JvmSection {
  // `data` reads from the file: history(jvm), has(id), attachment(id), and the kind of attachment that is behind(incident).
  constructor(jvm, data, moment) {
    Object.assign(this, { jvm, data, moment, cards: new Map(), kept: [] });
    const [gravest] = jvm.incidents.toSorted(byGravity);
    const counts = [[false, 'finding'], [true, 'exit']].map(([wanted, noun]) => [jvm.incidents.filter((one) => isExit(one) === wanted).length, noun]);
    const tally = joinKnown(counts.map(([count, noun]) => count > 0 && counted(count, noun)), ', ') || 'no finding, no exit';
    this.node = element(`details.jvm.${gravest?.severity ?? 'uneventful'}`,
      element('summary', element('h2', jvm.name), element('span.detail', joinKnown([tally, jvm.description]))));
    this.open = fillWhenOpen(this.node, () => this.fill());
  }

  fill() {
    const [zoom, charts] = [element('div.zoom'), element('div.charts')];
    const incidents = element('div.incidents', this.jvm.incidents.map((incident) => this.entry(incident)));
    const graphs = element('div.graphs', zoom, charts);
    this.node.append(graphs, incidents);
    this.grid = new ChartGrid(TARGET_CHARTS, { zoom, charts, onRange: (range) => this.noteRange(range) });
    this.grid.follow(incidents);
    const pieces = this.data.history(this.jvm);
    if (pieces) this.showCharts(piecedHistory(pieces));
    if (!this.hasCharts) {
      graphs.replaceChildren(element('p.footnote', pieces ? 'The record has no charts of this time.' : 'Its charts were left out, to keep this file small.'));
      incidents.querySelectorAll('.to-charts').forEach((node) => node.remove());
    }
    // The lead's evidence is open; that of the others waits for a click, or for paper.
    const { finding, exit } = this.jvm.lead;
    for (const incident of [finding, exit].filter(Boolean)) this.openEvidence(incident, true);
  }

  get hasCharts() { return this.grid.shown.length > 0; }

  showCharts({ history, longestStride }) {
    const { name, from, to, incidents, lead: { finding, exit } } = this.jvm;
    const whole = { from: Math.min(from, to - 60), to };
    const mark = (incident) => ({
      at: incident.opened, until: incident.closed ?? Infinity, label: incident.title, colour: SEVERITY_COLOURS[incident.severity],
      href: incidentHref(incident), breaksLines: isExit(incident),
    });
    this.grid.show({ history }, { key: name, whole, axis: UTC, marks: incidents.toSorted(byGravity).map(mark), longestStride, showsPeaks: true });
    if (!finding && !exit) return;
    // What led to the trouble would be a sliver of a long report.
    const [start, end] = [(finding ?? exit).opened, exit?.opened ?? finding.closed ?? to];
    const lead = { from: start - Math.max(LEAD_SHOWN_SECONDS, end - start), to: end + Math.max(LEAD_SHOWN_SECONDS, end - start) / 4 };
    if (lead.to - lead.from < (whole.to - whole.from) / 2) this.grid.setRange({ from: Math.max(lead.from, from), to: Math.min(lead.to, to) });
  }

  noteRange(range) {
    const { from, to } = range ?? this.grid.viewport.whole;
    if (currentAddress().name !== this.jvm.name) history.replaceState(null, '', addressOf(this.jvm.name));
    amendAddress({ incident: null, from: from.toFixed(3), to: to.toFixed(3), at: range && this.grid.highlight?.at });
  }

  entry(incident) {
    const { opened, closed, evidence, first_evidence: first, episodes, description, attachments } = incident;
    const when = joinKnown([incidentPeriod(incident, this.moment), episodes > 1 && `in ${episodes} episodes`, description]);
    const card = incidentCard(incident, {
      when,
      more: [
        first && first !== evidence && element('p.detail', 'At first: ', withFlags(first)),
        element('p.to-charts.screen-only', timeButton('Show on the charts', { at: opened, until: closed ?? this.jvm.to })),
      ],
    });
    card.tabIndex = -1;
    this.cards.set(incident.id, card);
    const isTelling = ({ kind }) => kind === this.data.behind(incident);
    const kept = attachments.filter(({ kind }) => kind in EVIDENCE).reverse().sort((one, other) => isTelling(other) - isTelling(one));
    const leftOut = kept.filter(({ id }) => !this.data.has(id)).map(({ kind }) => EVIDENCE[kind].title.toLowerCase());
    return element('div.incident', card, kept.filter(({ id }) => this.data.has(id)).map((attachment) => this.keptEntry(incident, attachment)),
      leftOut.length > 0 && element('p.footnote', `Left out, to keep this file small: ${[...new Set(leftOut)].join(', ')}. A report of a shorter time has them.`));
  }

  keptEntry(incident, { id, kind, time }) {
    const node = element('details.kept', element('summary', `${EVIDENCE[kind].title} at ${this.moment(time)}`));
    const open = fillWhenOpen(node, () => {
      try {
        node.append(EVIDENCE[kind].draw(this.data.attachment(id), { subject: this.subjectIn(kind, incident), moment: this.moment }).node);
      } catch (error) {
        node.append(element('p.footnote', `The record's copy of this is damaged (${error.message}).`));
      }
    });
    this.kept.push({ incident, id, kind, node, open });
    return node;
  }

  // What to point out in an attachment. An exit has no subject, but a finding that led to it may have one.
  subjectIn(kind, incident) {
    const related = isExit(incident) ? this.jvm.incidents.filter(ledTo(incident)) : [];
    return [incident, ...related.filter((one) => this.data.behind(one) === kind)].find(({ subject }) => subject)?.subject;
  }

  // Opens the newest of each kind, or only the one that tells most. What another incident shows already stays shut.
  openEvidence(incident, isOnlyOne) {
    const own = this.kept.filter((entry) => entry.incident === incident);
    const newest = own.filter(({ kind }, index) => own.findIndex((entry) => entry.kind === kind) === index);
    for (const entry of isOnlyOne ? newest.slice(0, 1) : newest) {
      if (!this.kept.some(({ id, node }) => id === entry.id && node.open)) entry.open();
    }
  }

  openForPaper() {
    this.open();
    const { finding, exit } = this.jvm.lead;
    for (const incident of [finding, exit, ...this.jvm.incidents].filter(Boolean)) this.openEvidence(incident, false);
    for (const folded of this.node.querySelectorAll(`.kept[open] :is(.more, .group:nth-child(-n + ${STACKS_PRINTED}))`)) {
      folded.open = true;
      folded.dispatchEvent(new Event('toggle'));
    }
    this.grid.draw();
  }

  // Goes where the parameters of an address say.
  visit({ incident: id, from, to, at }) {
    this.open();
    const range = Number(from) < Number(to) ? { from: Number(from), to: Number(to) } : null;
    if (this.hasCharts && (range || at)) this.grid.setRange(range, isKnown(parseFloat(at)) ? { at: Number(at) } : null);
    const incident = this.jvm.incidents.find((one) => one.id === id);
    if (incident) this.openEvidence(incident, true);
    const node = this.cards.get(id) ?? this.node.firstChild;
    node.scrollIntoView();
    node.focus({ preventScroll: true });
  }
}
