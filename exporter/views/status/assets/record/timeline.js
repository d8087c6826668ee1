// A row for each JVM: when it was watched, its findings as bars, and its exits. Places are shares, so that it fits any paper.

const QUIET_ROWS_SHOWN = 8;
const TIMELINE_LANES = 3;
// Ticks for more would run into each other on paper.
const WIDEST_TICKED_PIXELS = 520;

class Timeline {
  constructor(jvms, range, moment) {
    Object.assign(this, { range, moment });
    const eventful = jvms.filter(({ incidents }) => incidents.length > 0).length;
    const shown = jvms.length - eventful > QUIET_ROWS_SHOWN ? Math.max(eventful, 1) : jvms.length;
    this.ticks = element('div.track.ticks');
    const key = (look, text) => element('span', element(`i.${look}`), text);
    this.node = element('section.card.timeline', element('h2', 'Timeline'),
      element('p.key', key('life', 'Watched'), jvms.some(({ unsampled }) => unsampled.length > 0) && key('unsampled', 'No samples'),
        key('stretch.critical', 'Critical'), key('stretch.warning', 'Warning'), key('stretch.info', 'Note'), key('exit.critical', 'Exit')),
      jvms.slice(0, shown).map((jvm) => this.row(jvm)), element('div.row', element('span'), this.ticks),
      shown < jvms.length && element('p.detail', `${counted(jvms.length - shown, 'more JVM')} had no finding and no exit.`));
    new ResizeObserver(() => this.showTicks()).observe(this.ticks);
  }

  percentAt(time) {
    const { from, to } = this.range;
    return 100 * Math.max(0, Math.min((time - from) / (to - from), 1));
  }

  placed(from, to) { return `left: ${this.percentAt(from)}%; width: ${this.percentAt(to) - this.percentAt(from)}%`; }

  showTicks() {
    const ticks = UTC.ticks(this.range.from, this.range.to, Math.min(this.ticks.clientWidth * 1.3, WIDEST_TICKED_PIXELS));
    // A label leans inward by as much as it is near an end.
    show(this.ticks, ticks.map(({ v: at, label }) =>
      element('span', { style: `left: ${this.percentAt(at)}%; --lean: ${this.percentAt(at) < 6 ? 0 : this.percentAt(at) > 94 ? -100 : -50}%` }, label)));
  }

  // Findings that overlap lie above each other, and exits above them all.
  row({ name, lives, unsampled, incidents, to }) {
    const firstLane = incidents.some(isExit) ? 1 : 0;
    const laneEnds = [];
    const laneOf = new Map();
    for (const finding of incidents.filter((one) => !isExit(one))) {
      const free = laneEnds.findIndex((end) => end < this.percentAt(finding.opened));
      const lane = free >= 0 ? free : Math.min(laneEnds.length, TIMELINE_LANES - 1);
      laneEnds[lane] = Math.max(laneEnds[lane] ?? 0, this.percentAt(finding.closed ?? to) + 1);
      laneOf.set(finding, firstLane + lane);
    }
    const link = (incident) => {
      const text = `${name}: ${incident.title}, ${incidentPeriod(incident, this.moment)}`;
      const style = isExit(incident) ? `left: ${this.percentAt(incident.opened)}%` : `${this.placed(incident.opened, incident.closed ?? to)}; --lane: ${laneOf.get(incident)}`;
      return element(`a.${isExit(incident) ? 'exit' : 'stretch'}.${incident.severity}`, { href: incidentHref(incident), title: text, 'aria-label': text, style });
    };
    return element('div.row', element('a.name', { href: addressOf(name), title: name }, name),
      element('div.track', { style: `--lanes: ${Math.max(firstLane + laneEnds.length, 1)}` },
        lives.map((life) => element('span.life', { style: this.placed(life.from, life.to) })),
        unsampled.map((part) => element('span.unsampled', { style: this.placed(part.from, part.to) })), incidents.map(link)));
  }
}
