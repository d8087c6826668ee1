// Shows the log that the address names, from the data at the end of the document.

const NEIGHBOURS_OF_A_PAUSE = 10;

class Report {
  constructor() {
    const nodes = (name) => [...document.querySelectorAll(`script.${name}`)];
    const parse = (node) => JSON.parse(node.textContent);
    this.logs = nodes('log').map(parse);
    this.dataOf = (log, name) => parse(nodes(name)[this.logs.indexOf(log)]);
    this.whole = nodes('whole').map(parse)[0] ?? { problems: ['This report is cut off: replay did not finish writing it.'] };
    this.figures = element('div');
    this.charts = new ChartGrid(LOG_CHARTS, { onRange: (range) => this.noteRange(range) });
    part('zoom').after(this.figures);
    this.charts.follow(document.body);
    part('details').addEventListener('click', ({ target }) => target.matches('.pause') && this.zoomToPause(Number(target.dataset.at)));
    part('overview').addEventListener('click', ({ target }) => target.matches('.back') && focusKey(this.log.name));
    addEventListener('hashchange', () => this.show());
  }

  show() {
    const { logs, whole: { comparison, problems, window: counting, endings = [] } } = this;
    const address = currentAddress();
    const name = address.name || logs[0]?.name;
    const log = logs.find((one) => one.name === name);
    const isAnother = name !== this.name;
    if (isAnother) {
      this.name = name;
      this.log = log && { ...log, rows: this.dataOf(log, 'rows'), everyPause: listedPauses(this.dataOf(log, 'every-pause')) };
      this.scene = this.log && logScene(this.log);
    }
    document.title = joinKnown([log?.name, 'jvmpulse']);
    show(part('machine'), 'GC log report');
    show(part('list'),
      problems.length > 0 && verdictCard('troubled.problems', 'Not all input could be used', problems.map((problem) => element('p', problem))),
      endings.map(({ name: file, title, facts }) => verdictCard('troubled.ending', title, element('p', file),
        facts.map(({ label, text }) => element('p', element('b', `${label}: `), text)))),
      counting && verdictCard('unsure', counting),
      comparison && logs.length > (log ? 1 : 0) && comparisonCard(comparison, logs, name));
    show(part('overview'), log
      ? [logSteps(logs, log), heading(log.name, log.description), logVerdict(log), thinningNotes(this.log)]
      : name && verdictCard('unsure', `This report has no log named ${name}`));
    this.charts.show(this.log, this.scene);
    if (this.scene) this.showAddressedRange(address.parameters);
    this.showFigures(this.charts.viewport.chosen);
    if (isAnother && address.name) this.bringHeadingIntoView();
  }

  // Below a long table, another log would change nothing that is in view.
  bringHeadingIntoView() {
    const { top } = part('overview').getBoundingClientRect();
    if (top >= 0 && top < innerHeight / 2) return;
    part('overview').scrollIntoView();
    part('overview').querySelector('h1')?.focus({ preventScroll: true });
  }

  // An address has the log's own stamps: Unix times, or else uptimes. They count on across restarts.
  showAddressedRange(parameters) {
    const [from, to, at, until] = ['from', 'to', 'at', 'until'].map((key) => parseFloat(parameters[key]) - this.log.spans[0].shift);
    this.charts.setRange(from < to ? { from, to } : null, isKnown(at) ? { at, until: until >= at ? until : at } : null);
  }

  noteRange(range) {
    const stamp = (at) => (isKnown(at) ? Number((at + this.log.spans[0].shift).toFixed(3)) : null);
    const { at, until } = this.charts.highlight ?? {};
    amendAddress({ from: stamp(range?.from), to: stamp(range?.to), at: stamp(at), until: until > at ? stamp(until) : null });
    this.showFigures(range);
  }

  showFigures(range) {
    const { log, scene } = this;
    const summary = log && (range ? summarizeRange(log, range) : log);
    show(this.figures, scene && summaryFigures(summary));
    show(part('details'), log && [scene && summaryTables(summary, scene.axis), tableCard(log.forecasts),
      withTimeButtons(notesCard('Notes on the whole log', log.notes), log.places)]);
  }

  // Shows all of the pause, and some of its neighbours.
  zoomToPause(at) {
    const { at: times, seconds } = this.log.everyPause ?? this.log.rows.pauses;
    const index = times.findIndex((time) => Math.abs(time - at) < 0.001);
    const start = hasTimes(this.log) ? at - seconds[index] : at;
    const distances = [-1, 1].map((side) => Math.abs((times[index + side * NEIGHBOURS_OF_A_PAUSE] ?? Infinity) - at));
    const reach = Math.max(Math.min(...distances, this.charts.viewport.width / 4) - (at - start) / 2, (at - start) / 2);
    this.charts.goTo({ at }, { from: start - reach, to: at + reach });
  }
}

addEventListener('DOMContentLoaded', () => {
  document.body.classList.add('report');
  (window.report = new Report()).show();
});
