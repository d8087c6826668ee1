// Charts on one clock, under one cursor, that zoom together.

// A definition is {id, title, format, series(subject), whyEmpty(subject)}. With no reason, an empty chart is left out.
class ChartGrid {
  // `onRange` is told the chosen range, or null for all, whenever the user changes it.
  constructor(definitions, onRange = () => {}) {
    this.charts = definitions.map((definition) => new Chart(definition));
    this.shown = [];
    this.pointed = {};
    this.period = element('span.period');
    this.viewport = new Viewport(() => {
      this.pointed = {};
      this.frame ??= requestAnimationFrame(() => {
        this.frame = null;
        onRange(this.viewport.chosen);
        this.draw();
      });
    });
    for (const chart of this.charts) {
      new Gestures(chart, this.viewport, (place) => this.point({ chart, place }));
      chart.node.hidden = true;
    }
    part('charts').append(...this.charts.map(({ node }) => node));
    part('zoom').append(this.period, element('span.hint', 'Drag across a chart to zoom'), ...zoomButtons(this.viewport));
    for (const name of ['charts', 'zoom']) part(name).addEventListener('keydown', (event) => zoomByKey(event, this.viewport));
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.draw());
    addEventListener('resize', () => this.draw());
  }

  // `scene` is {key, whole, axis, marks, longestStride}; a new key undoes the zoom. Without one, nothing is shown.
  show(subject, scene) {
    if (scene?.key !== this.scene?.key || this.viewport.chosen?.to < scene?.whole.from) this.viewport.chosen = null;
    this.scene = scene;
    for (const chart of this.charts) {
      const whyEmpty = scene && chart.definition.whyEmpty?.(subject);
      chart.setSeries(scene ? chart.definition.series(subject) : [], scene, whyEmpty ?? '');
      chart.node.hidden = chart.plotted.length === 0 && !whyEmpty;
    }
    this.shown = this.charts.filter(({ node }) => !node.hidden);
    part('zoom').hidden = !this.shown.some(({ plotted }) => plotted.length > 0);
    if (scene) this.viewport.whole = scene.whole;
    this.draw();
  }

  draw() {
    if (this.shown.length === 0) return;
    const { range, chosen } = this.viewport;
    for (const chart of this.shown) chart.draw(range);
    show(this.period, `${this.scene.axis.moment(range.from)} to ${this.scene.axis.moment(range.to)}`);
    part('zoom').classList.toggle('is-zoomed', chosen !== null);
    this.point(this.pointed);
  }

  point(pointed) {
    this.pointed = pointed;
    const { from, to } = this.viewport.range;
    const dotTimes = this.shown.map((chart) => chart.readDot(chart === pointed.chart && pointed.place));
    const time = dotTimes.find(isKnown) ?? (pointed.place ? pointed.chart.timeAt(pointed.place.x) : undefined);
    for (const chart of this.shown) chart.point(time >= from && time <= to ? time : undefined);
  }
}
