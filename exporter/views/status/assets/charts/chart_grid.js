// Charts on one clock, under one cursor, that zoom together.

// A frame paints one chart, and more while it has taken less than this.
const PAINTING_MILLISECONDS = 35;
const WAIT_FOR_MORE_MILLISECONDS = 60;

// A definition is {id, title, format, series(subject), whyEmpty(subject), stacked, binary, least}. With no reason, an
// empty chart is left out. `least` is the lowest that the top of its axis may be.
class ChartGrid {
  // `onRange` is told the chosen range, or null, whenever the user changes it. With `isGradual`, the charts take their
  // room at once and are painted over the next frames, so that they hold up neither the words around them nor a click.
  constructor(definitions, { onRange, isGradual = false, zoom = part('zoom'), charts = part('charts') }) {
    Object.assign(this, { container: charts, isGradual, shown: [], unpainted: new Set(), pointed: {}, highlight: null });
    this.charts = definitions.map((definition) => new Chart(definition));
    this.viewport = new Viewport(() => {
      this.pointed = {};
      if (!this.viewport.chosen) this.highlight = null;
      this.frame ??= requestAnimationFrame(() => {
        this.frame = null;
        onRange(this.viewport.chosen);
        this.draw(isGradual);
      });
    });
    this.zoomBar = new ZoomBar(zoom, this.viewport);
    for (const chart of this.charts) {
      new Gestures(chart, this.viewport, (place) => this.point(place ? { chart, place } : {}));
      chart.plot.addEventListener('keydown', (event) => this.press(event, chart));
      chart.plot.addEventListener('blur', () => this.pointed.step && this.point({}));
      chart.node.hidden = true;
    }
    this.announcer = element('span.spoken', { role: 'status' });
    zoom.append(this.announcer);
    charts.append(...this.charts.map(({ node }) => node));
    charts.addEventListener('click', ({ target }) => {
      const flag = target.closest('button.flag');
      if (flag) this.goTo(this.scene.marks[flag.dataset.mark]);
    });
    this.followThePage();
  }

  // Paper has another width and other colours, and no script runs once it is laid out.
  followThePage() {
    this.darkness = matchMedia('(prefers-color-scheme: dark)');
    this.darkness.addEventListener('change', () => this.draw());
    for (const [type, isPrinting] of [['beforeprint', true], ['afterprint', false]]) {
      addEventListener(type, () => {
        document.documentElement.classList.toggle('printing', isPrinting);
        this.pointed = {};
        this.draw();
        this.watchSizes();  // Firefox is still laid out for paper, and would not report a return to the size it last reported
      });
    }
    this.observer = new ResizeObserver(() => this.shown.some(({ isResized }) => isResized) && this.draw());
    this.watchSizes();
  }

  watchSizes() {
    this.observer.disconnect();
    for (const { plot } of this.charts) this.observer.observe(plot);
  }

  // `scene` is what all charts share: {key, whole, usual, axis, marks, longestStride, showsPeaks}. `usual` is the part of
  // `whole` that is shown until another is chosen. A new key undoes the zoom. Without a scene, nothing is shown.
  show(subject, scene) {
    if (scene?.key !== this.scene?.key) {
      cancelAnimationFrame(this.frame);
      this.frame = null;
      for (const chart of this.charts) chart.clear();
    }
    if (scene?.key !== this.scene?.key || this.viewport.chosen?.to < scene?.whole.from) {
      this.viewport.chosen = this.highlight = null;
      this.pointed = {};
    }
    this.scene = scene;
    for (const chart of this.charts) {
      const whyEmpty = scene && chart.definition.whyEmpty?.(subject);
      chart.setSeries(scene ? chart.definition.series(subject) : [], scene, whyEmpty ?? '');
      chart.node.hidden = chart.plotted.length === 0 && !whyEmpty;
    }
    this.shown = this.charts.filter(({ node }) => !node.hidden);
    // The way back stays in sight from a range that has nothing in it.
    this.zoomBar.node.hidden = !this.shown.some(({ plotted }) => plotted.length > 0) && !this.viewport.chosen;
    if (scene) Object.assign(this.viewport, { whole: scene.whole, usual: scene.usual });
    this.draw(this.isGradual);
  }

  // Shows a range, or the usual one, and tells nobody. With only a moment or a stretch, {at, until}, it shows its surroundings.
  setRange(range, highlight = null) {
    this.highlight = highlight;
    this.viewport.choose(range ?? (highlight && this.viewport.around(highlight)));
    this.draw(this.isGradual);
  }

  // Zooms to the surroundings of a moment or a stretch, or to `range`, and brings the charts into view.
  goTo({ at, until }, range = this.viewport.around({ at, until })) {
    this.viewport.zoomTo(range.from, range.to);
    this.highlight = { at, until };
    const { plot, node } = this.shown.find(({ plotted }) => plotted.length > 0) ?? {};
    node?.scrollIntoView({ block: 'nearest' });
    plot?.focus({ preventScroll: true });
  }

  // Makes each timeButton in `node` lead to the charts.
  follow(node) {
    node.addEventListener('click', ({ target }) => {
      const { at, until } = target.closest('button.time')?.dataset ?? {};
      if (at !== undefined) this.goTo({ at: Number(at), until: Number(until ?? at) });
    });
  }

  // The sizes are read together, so that the page is laid out once.
  draw(isGradual = false) {
    if (!this.scene) return;
    const leading = this.shown.find(({ plotted }) => plotted.length > 0);
    const sizes = this.shown.map(({ size }) => size);
    this.shown.forEach((chart, index) => {
      chart.layOut(this.viewport.range, { size: sizes[index], highlight: this.highlight, isLeading: chart === leading });
      this.unpainted.add(chart);
    });
    this.zoomBar.show(this.scene.axis);
    const { chart, step } = this.pointed;
    this.point(step ? { chart, step: foundAgain(chart.plotted, step) } : this.pointed);
    if (isGradual) this.paintSoon();
    else this.paintFor(Infinity);
  }

  // While more of the history is on its way, painting waits a moment for it, so as not to be done twice.
  expectMore(isComing) {
    this.container.classList.toggle('is-loading', isComing);
    this.waitsUntil = isComing ? this.waitsUntil ?? performance.now() + WAIT_FOR_MORE_MILLISECONDS : undefined;
  }

  paintSoon() {
    this.container.setAttribute('aria-busy', true);
    this.painting ??= requestAnimationFrame(() => {
      this.painting = null;
      if (performance.now() < this.waitsUntil) this.paintSoon();
      else this.paintFor(PAINTING_MILLISECONDS);
    });
  }

  // The chart that has waited longest is first, so all follow a long pinch.
  paintFor(milliseconds) {
    const end = performance.now() + milliseconds;
    for (const chart of this.unpainted) {
      this.unpainted.delete(chart);
      chart.paint();
      if (this.unpainted.size > 0 && performance.now() > end) return this.paintSoon();
    }
    this.container.removeAttribute('aria-busy');
  }

  press(event, chart) {
    const direction = event.shiftKey && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return zoomByKey(event, this.viewport);
    event.preventDefault();
    if (!chart.projection) return;
    const step = nextPoint(chart.plotted, this.viewport.range, this.pointed.chart === chart && this.pointed.step, direction);
    if (!step) return;
    this.point({ chart, step });
    show(this.announcer, chart.reading.hidden ? `${chart.moment.innerText} ${chart.legend.innerText}` : chart.reading.innerText);
  }

  // `pointed` has a chart, and either a place on it or the step, {time, column, index}, that the keys have reached.
  point(pointed) {
    this.pointed = pointed;
    const { chart: pointedChart, place, step } = pointed;
    const { from, to } = this.viewport.range;
    const series = pointedChart?.projection && pointedChart.plotted[step?.column];
    const dot = place ? pointedChart.dotNear(place) : series?.shape === 'dots' && { series, index: step.index };
    const time = dot ? dot.series.times[dot.index] : step?.time ?? (place && pointedChart.timeAt(place.x));
    for (const chart of this.shown) {
      chart.read(chart === pointedChart && dot);
      chart.point(time >= from && time <= to ? time : undefined);
    }
  }
}

// A time in a sentence or a table that leads to its place on the charts. See ChartGrid.follow.
const timeButton = (text, { at, until = at }, key = `${at}-${until}`) =>
  element('button.link.time', { 'data-at': at, 'data-until': until, 'data-key': key, title: 'Show on the charts' }, text);
