// A JVM's charts: the last minutes from the status, and all before them from the record.

const USUAL_SECONDS = 600;
const SHORTEST_WINDOW_SECONDS = 60;

// Unix seconds, or the milliseconds that Grafana writes. Undefined for anything else.
function addressedTime(text) {
  const number = Number(text || NaN);
  if (Number.isNaN(new Date(number).getTime())) return undefined;
  return number > 1e11 ? number / 1000 : number;
}

// The status is finer and newer, so it has the word wherever it has samples. It may have older pauses, from a log.
function joinedHistory(recorded, recent) {
  if (!recorded || !recent) return recorded ?? recent;
  const seam = recent.gauges.time[0] ?? Infinity;
  return {
    gauges: overlaidTable(recorded.gauges, recent.gauges, { from: seam }),
    peaks: overlaidTable({ ...recorded.gauges, ...recorded.peaks }, recent.gauges, { from: seam }),
    pauses: overlaidTable(recorded.pauses, recent.pauses, { from: Math.min(seam, recent.pauses.time[0] ?? Infinity) }),
    exits: [...recorded.exits.filter(({ time }) => !recent.exits.some((exit) => Math.abs(exit.time - time) < 1)), ...recent.exits],
  };
}

// In the order in which they get a flag: exits, the `chosen` incident, and then the worst and the longest findings.
// `incidents` is empty for a browser that may not see them.
function incidentMarks(exits, incidents, { range, chosen }) {
  const isInSight = ({ at, until = at }) => at <= range.to && until >= range.from;
  const exitMark = ({ time, title, reason }) => {
    const incident = incidents.find(({ kind, opened }) => kind === 'exit' && Math.abs(opened - time) < 1);
    return { at: time, label: title, colour: reason === 'orderly' ? 'muted' : 'alarm', breaksLines: true, href: incident && incidentAddress(incident) };
  };
  const rank = ({ id, severity }) => (id === chosen?.id ? -1 : Object.keys(SEVERITY_COLOURS).indexOf(severity));
  const length = ({ opened, closed }) => (closed ?? range.to) - opened;
  const findingMarks = incidents.filter(({ kind }) => kind === 'finding')
    .sort((one, other) => rank(one) - rank(other) || length(other) - length(one))
    .map((one) => ({ at: one.opened, until: one.closed ?? Infinity, label: one.title, colour: SEVERITY_COLOURS[one.severity], href: incidentAddress(one) }));
  return [...exits.map(exitMark), ...findingMarks].filter(isInSight);
}

// An incident, and what led to it.
function surroundingsOf({ opened, closed }, whole) {
  const length = (closed ?? whole.to) - opened;
  const to = Math.min((closed ?? whole.to) + Math.max(SHORTEST_WINDOW_SECONDS, length / 4), whole.to);
  const from = Math.max(opened - Math.max(USUAL_SECONDS, length), whole.from);
  return from < to ? { from, to } : null;
}

class LiveCharts {
  // `amend` changes parameters of the address, and `onChange` shows the page again.
  constructor(amend, onChange) {
    this.record = new Remote('history', onChange);
    this.note = element('p.footnote.charts-note');
    part('zoom').before(this.note);
    const onRange = (range) => {
      const [from, to] = [range?.from, range?.to].map((time) => time?.toFixed(3).replace(/\.?0+$/, ''));
      const at = range && isKnown(this.grid.highlight?.at) ? String(this.grid.highlight.at) : undefined;
      this.shownAddress = JSON.stringify([from, to, at]);
      amend({ from, to, at });
      onChange();
    };
    this.grid = new ChartGrid(TARGET_CHARTS, { onRange, isGradual: true });
  }

  hide() {
    this.shownAddress = null;
    show(this.note);
    this.grid.expectMore(false);
    if (this.grid.scene) this.grid.show();
  }

  // The record's answer for a JVM, whose `oldest` is null if it has nothing. It is asked again every few minutes, and
  // for a `range` that neither its last answer, in enough detail, nor the status covers.
  recorded({ name, history, pid, now }, range) {
    const { answer } = this.record.topic === name ? this.record : {};
    if (this.record.topic !== name) this.asked = {};
    if (answer && range) {
      const slack = 3 * answer.history.step_seconds;
      const width = range.to - range.from;
      const needed = { from: Math.max(range.from, answer.oldest ?? Infinity), to: Math.min(range.to, history?.gauges.time[0] ?? answer.newest) };
      const isCovered = answer.since <= needed.from && answer.until + slack >= needed.to && answer.until - answer.since <= 4 * width + USUAL_SECONDS;
      if (needed.from < needed.to && !isCovered && !this.record.request)
        this.asked = { since: Math.max(0, Math.floor(range.from - width / 2)), until: Math.ceil(range.to + width / 2), round: Math.floor(needed.to / 10) };
    }
    const { since, until, round } = this.asked;
    return this.record.want(name, { target: name, since, until }, [round, pid, Math.floor(2 * now / USUAL_SECONDS)]);
  }

  // `incident`, if given, is what the charts are about.
  show(jvm, { status, parameters, incidents, incident }) {
    const recent = jvm.history;
    const { answer, failure } = this.recorded(jvm, this.grid.scene?.key === jvm.name && this.shownAddress ? this.grid.viewport.range : null);
    const recorded = isKnown(answer?.oldest) ? answer : null;
    const history = joinedHistory(recorded?.history, recent);
    if (!history) {
      this.hide();
      return show(this.note, failure ? `No charts: ${failure.text}` : answer && 'No charts: ten minutes have passed since it ended, and the record has nothing of it.');
    }
    const first = Math.min(recorded?.oldest ?? Infinity, recent?.gauges.time[0] ?? Infinity, recent?.pauses.time[0] ?? Infinity);
    const to = jvm.isRunning ? status.time : Math.max(jvm.last_seen ?? 0, recorded?.newest ?? 0, history.exits.at(-1)?.time ?? 0);
    const whole = { from: Math.min(first, to - SHORTEST_WINDOW_SECONDS), to };
    const usual = (isKnown(incident?.opened) && surroundingsOf(incident, whole)) || { from: Math.max(whole.from, to - USUAL_SECONDS), to };
    const [from, until, at] = [parameters.from, parameters.to, parameters.at].map(addressedTime);
    const addressed = isKnown(from ?? until) ? { from: from ?? until - USUAL_SECONDS, to: until ?? to } : null;
    const recentStride = 3 * Math.max(recent?.step_seconds ?? 0, status.interval_seconds);
    const scene = (range) => ({
      key: jvm.name, whole, usual, axis: localAxis(range),
      marks: incidentMarks(history.exits, incidents, { range, chosen: incident }),
      showsPeaks: range.to < status.time - recentStride || !jvm.isRunning,
      longestStride: (time) => (time > recent?.gauges.time[0] ? recentStride : Math.max(recentStride, 3 * (recorded?.history.step_seconds ?? 0))),
    });
    const subject = { history, view: jvm.view };

    // The address is followed again when the record's answer lets the charts reach further.
    const address = JSON.stringify([parameters.from, parameters.to, parameters.at]);
    const isMoved = address !== this.shownAddress || Boolean(recorded) !== this.hadRecord || jvm.name !== this.grid.scene?.key;
    Object.assign(this, { shownAddress: address, hadRecord: Boolean(recorded) });
    const expected = (isMoved ? addressed : this.grid.viewport.chosen) ?? usual;
    this.grid.show(subject, scene(expected));
    if (isMoved && (addressed || isKnown(at) || this.grid.viewport.chosen)) {
      this.grid.setRange(addressed, isKnown(at) ? { at } : null);
      const { range } = this.grid.viewport;
      if (range.from !== expected.from || range.to !== expected.to) this.grid.show(subject, scene(range));
    }
    this.grid.expectMore(Boolean(this.recorded(jvm, this.grid.viewport.range).request));

    const asked = addressed ?? { from: at ?? incident?.opened, to: at ?? incident?.closed ?? to };
    const isOutside = answer && (asked.to < whole.from || asked.from > whole.to + recentStride);
    show(this.note, failure && `The charts cannot reach further back just now: ${failure.text}`,
      isOutside && `Nothing is kept of ${formatMoment(asked.from)}. The charts go from ${formatMoment(whole.from)} to ${formatMoment(whole.to)}.`);
  }
}
