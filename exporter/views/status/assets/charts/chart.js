// One dygraph with its title, legend and flags. dygraphs writes its labels as HTML, so it is given only numbers.

const POINTING_REACH_PIXELS = 40;
const NARROWEST_PLOT_PIXELS = 120;
const CHART_KEYS = 'Plus, minus and the arrows zoom and move. Shift and an arrow reads the next point.';

// A series is {label, colour, shape, times, values}, with an optional describe(index). Samples of a gauge have
// isSampled, and show their value in the legend; a dot shows its own beside itself. A dot with isDuration lasted as
// long as its value, and ended at its time.
class Chart {
  constructor(definition) {
    // The others are not used, and its own legend forces a layout at each drawing even while it is off.
    Dygraph.PLUGINS = [Dygraph.Plugins.Axes, Dygraph.Plugins.Grid];
    Object.assign(this, { definition, graph: null, projection: null, series: [], plotted: [] });
    this.legend = element('div.legend');
    this.moment = element('span.moment');
    this.canvas = element('div.canvas');
    this.absence = element('p.absence');
    this.flags = element('div.flags');
    for (const name of ['cursor', 'selection', 'ring', 'reading']) this[name] = element(`div.${name}`, { hidden: '' });
    this.plot = element('div.plot', { tabindex: 0, role: 'img' },
      this.canvas, this.cursor, this.selection, this.ring, this.reading, this.absence);
    this.node = element(`section.card.chart.chart-${definition.id}`,
      element('h2', definition.title, this.moment), this.legend, this.flags, this.plot);
  }

  setSeries(allSeries, scene, whyEmpty) {
    this.scene = scene;
    this.series = allSeries.filter(({ values }) => values.some(isKnown));
    this.plotted = this.series.filter(({ shape }) => shape !== 'strip');
    const isEmpty = this.plotted.length === 0;
    this.node.classList.toggle('is-empty', isEmpty);
    this.plot.setAttribute('aria-label', `Chart: ${this.definition.title}. ${isEmpty ? whyEmpty : CHART_KEYS}`);
    show(this.absence, isEmpty && withFlags(whyEmpty));
    if (isEmpty) this.clear();
  }

  clear() {
    this.freeGraph();
    this.projection = null;
    for (const node of [this.flags, this.moment]) show(node);
    this.flags.style.height = '';
    this.cursor.hidden = true;
  }

  // A canvas keeps its pixels until it is collected, unless it is shrunk.
  freeGraph() {
    for (const canvas of this.canvas.querySelectorAll('canvas')) canvas.width = 0;
    this.graph?.destroy();
    this.graph = this.identity = null;
  }

  get size() { return { width: this.plot.clientWidth, height: this.plot.clientHeight }; }

  get isResized() { return this.plotted.length > 0 && JSON.stringify(this.size) !== JSON.stringify(this.laidOutSize); }

  // All but the painting, and so all that takes room. `highlight` is the moment or stretch that was gone to. Only the
  // leading chart has room for several rows of flags.
  layOut(range, { size, highlight, isLeading }) {
    this.laidOutSize = size;
    if (this.plotted.length === 0 || size.width < NARROWEST_PLOT_PIXELS) return this.clear();
    for (const series of this.plotted.filter(isDotted)) series.dots = visibleDots(series, range, size);
    this.scale = valueScale(this.plotted, range, this.definition, size.height);
    Object.assign(this, { range, highlight, projection: new Projection(range, this.scale.top, size) });
    showFlags(this.flags, this.projection, this.scene.marks, isLeading);
  }

  paint() {
    if (!this.projection) return;
    // dygraphs keeps the options of series that have gone, so another set of series gets another graph.
    const identity = JSON.stringify([this.plotted.map(({ label }) => label), cssColour('app'), this.laidOutSize, devicePixelRatio]);
    const view = this.view();
    const rows = rowsOf(this.plotted, this.range, this.scene);
    if (identity === this.identity) return this.graph.updateOptions({ file: rows, ...view });
    if (this.size.width < NARROWEST_PLOT_PIXELS) return this.clear();  // hidden since it was laid out
    const options = { ...this.options(), ...view };
    this.freeGraph();
    Object.assign(this, { identity, graph: new Dygraph(this.canvas, rows, options) });
    this.graph.resize = () => {};  // it would follow the window's size even while it is hidden, and has no width
  }

  // The options that change with the range.
  view() {
    const { from, to, top, area } = this.projection;
    const ticks = this.scene.axis.ticks(from, to, area.w);
    // dygraphs moves the last label off its time if a label of this width would pass the edge.
    const axisLabelWidth = Math.ceil(labelPixels(ticks.at(-1)?.label ?? '')) + 2;
    return {
      dateWindow: [from, to],
      valueRange: [0, top],
      axes: {
        x: { drawGrid: false, axisLabelWidth, ticker: () => ticks },
        y: { axisLabelWidth: VALUE_LABEL_PIXELS, ticker: () => this.scale.ticks },
      },
    };
  }

  options() {
    const styles = this.plotted.map(({ colour, shape }, index) => [`s${index}`, { color: cssColour(colour), ...SHAPES[shape] }]);
    return {
      labels: ['x', ...styles.map(([name]) => name)],
      series: Object.fromEntries(styles),
      stackedGraph: this.definition.stacked ?? false,
      connectSeparatedPoints: true,
      interactionModel: {},
      highlightCircleSize: 0,
      gridLineColor: 'rgba(128, 136, 152, 0.2)',  // it shows on a shade too, and cuts no bar
      gridLineWidth: 1,
      axisLineColor: cssColour('grid'),
      axisLabelFontSize: 11,
      ...AXIS_ROOM,
      underlayCallback: (context) => {
        drawMarks(context, this.projection, this.scene.marks, this.highlight);
        for (const series of this.series) {
          if (series.shape === 'strip') drawStrip(context, this.projection, series);
          if (series.isDuration) drawDurations(context, this.projection, series);
        }
      },
    };
  }

  timeAt(x) { return this.projection?.timeAt(x); }

  showSelection(ends) {
    this.selection.hidden = !ends;
    if (ends) Object.assign(this.selection.style, { left: `${Math.min(...ends)}px`, width: `${Math.abs(ends[1] - ends[0])}px` });
  }

  dotNear(place) { return this.projection && nearestDot(this.plotted, this.projection, place, POINTING_REACH_PIXELS); }

  // Shows what a dot, {series, index}, stands for; or else nothing.
  read(dot) {
    this.ring.hidden = this.reading.hidden = !dot;
    if (!dot) return;
    const { series: { times, values, describe }, index } = dot;
    show(this.reading, element('b', this.definition.format(values[index])), ` ${describe(index)}`,
      element('br'), this.scene.axis.moment(times[index]));
    const [x, y] = [this.projection.x(Math.min(times[index], this.range.to)), this.projection.y(values[index])];
    const left = Math.max(0, Math.min(x - this.reading.offsetWidth / 2, this.plot.offsetWidth - this.reading.offsetWidth));
    Object.assign(this.reading.style, { left: `${left}px`, top: `${y - this.reading.offsetHeight - 10}px` });
    Object.assign(this.ring.style, { left: `${x}px`, top: `${y}px` });
  }

  // Shows the gauges' values at `time` in the legend; without a time, the last of the range, or its peaks.
  point(time) {
    if (!this.projection) return;
    const isPointed = isKnown(time);
    const { longestStride, showsPeaks, axis } = this.scene;
    const indexIn = (series) => {
      if (isPointed && series.isSampled) return nearestIndex(series.times, time, strideAt(longestStride, time));
      return showsPeaks || !series.isSampled ? peakIndex(series, this.range) : series.times.findLastIndex((at) => at <= this.range.to);
    };
    const entry = (series) => {
      const { label, colour, shape, values, describe, isSampled } = series;
      const isAbove = this.scale.above.includes(series);
      const text = (index) => (isKnown(values[index]) ? describe?.(index) ?? this.definition.format(values[index]) : UNKNOWN);
      return element('span', element(`i.${shape}`, { style: `color: var(--${colour})` }), label,
        (isSampled || shape === 'limit') && element('b', text(indexIn(series))), isAbove && ', far above');
    };
    const entries = this.series.filter(({ shape }) => shape !== 'none').map(entry);
    show(this.legend, this.definition.stacked ? entries.reverse() : entries);
    show(this.moment, isPointed ? axis.moment(time) : showsPeaks && this.series.some(({ isSampled }) => isSampled) && 'peaks of this range');
    this.cursor.hidden = !isPointed;
    if (isPointed) this.cursor.style.left = `${this.projection.x(time)}px`;
  }
}
