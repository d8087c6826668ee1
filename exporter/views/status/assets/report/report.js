// Shows the log that the address names, from the data at the end of the document.

const NEIGHBOURS_OF_A_PAUSE = 10;

class Report {
  constructor() {
    const nodes = (name) => [...document.querySelectorAll(`script.${name}`)];
    const parse = (node) => JSON.parse(node.textContent);
    this.logs = nodes('log').map(parse);
    this.rowsOf = (log) => parse(nodes('rows')[this.logs.indexOf(log)]);
    this.whole = nodes('whole').map(parse)[0] ?? { problems: ['This report is cut off: replay did not finish writing it.'] };
    this.figures = element('div');
    this.charts = new ChartGrid(LOG_CHARTS, { onRange: (range) => this.showRange(range) });
    part('zoom').after(this.figures);
    part('details').addEventListener('click', ({ target }) => target.dataset.at && this.zoomToPause(Number(target.dataset.at)));
    addEventListener('hashchange', () => this.show());
  }

  show() {
    const { logs, whole: { comparison, problems, window: counting, endings = [] } } = this;
    const name = addressedName() || logs[0]?.name;
    const log = logs.find((one) => one.name === name);
    this.log = log && { ...log, rows: this.rowsOf(log) };
    this.scene = this.log && logScene(this.log);
    document.title = joinKnown([log?.name, 'jvmpulse']);
    show(part('machine'), 'GC log report');
    show(part('list'),
      problems.length > 0 && verdictCard('troubled.problems', 'Not all input could be used', problems.map((problem) => element('p', problem))),
      endings.map(({ name: file, title, facts }) => verdictCard('troubled.ending', title, element('p', file),
        facts.map(({ label, text }) => element('p', element('b', `${label}: `), text)))),
      counting && verdictCard('unsure', counting),
      comparison && logs.length > (log ? 1 : 0) && tableCard(withLinks(comparison, logs.map((one) => one.name), name)));
    show(part('overview'), log
      ? [heading(log.name, log.description), logVerdict(log), thinningNotes(this.log).map((note) => element('p.thinned', withFlags(note)))]
      : name && verdictCard('unsure', `This report has no log named ${name}`));
    this.charts.show(this.log, this.scene);
    this.showRange(this.charts.viewport.chosen);
  }

  showRange(range) {
    const { log, scene } = this;
    const summary = log && (range ? summarizeRange(log, range) : log);
    show(this.figures, scene && summaryFigures(summary));
    show(part('details'), log && [scene && summaryTables(summary, scene.axis), tableCard(log.forecasts), notesCard('Notes on the whole log', log.notes)]);
  }

  zoomToPause(at) {
    const times = this.log.rows.pauses.at;
    const index = times.indexOf(at);
    const distances = [-1, 1].map((side) => Math.abs((times[index + side * NEIGHBOURS_OF_A_PAUSE] ?? Infinity) - at));
    const reach = Math.min(...distances, this.charts.viewport.width / 4);
    this.charts.viewport.zoomTo(at - reach, at + reach);
    part('chart-pauses').scrollIntoView({ block: 'center' });
  }
}

addEventListener('DOMContentLoaded', () => {
  document.body.classList.add('report');
  (window.report = new Report()).show();
});
