// One dygraph with its title, legend and flags. dygraphs writes its labels as HTML, so it is given only numbers.

const POINTING_REACH_PIXELS = 40;
const NARROWEST_PLOT_PIXELS = 120;

// A series is {label, colour, shape, times, values}, with an optional describe(index). Samples of a gauge have
// isSampled, and show their value in the legend; a dot shows its own beside itself. A dot with isDuration lasted as
// long as its value, and ended at its time.
class Chart {
  constructor(definition) {
    // The others are not used, and its own legend forces a layout at each drawing even while it is off.
    Dygraph.PLUGINS = [Dygraph.Plugins.Axes, Dygraph.Plugins.Grid];
    Object.assign(this, { definition, graph: null, series: [], plotted: [] });
    this.legend = element('div.legend');
    this.moment = element('span.moment');
    this.canvas = element('div.canvas');
    this.absence = element('p.absence');
    this.flags = element('div.flags');
    for (const name of ['cursor', 'selection', 'ring', 'reading']) this[name] = element(`div.${name}`, { hidden: '' });
    const keys = 'Plus, minus and the arrows zoom and move. Shift and an arrow reads the next point.';
    this.plot = element('div.plot', { tabindex: 0, role: 'img', 'aria-label': `Chart: ${definition.title}. ${keys}` },
      this.canvas, this.cursor, this.selection, this.ring, this.reading, this.absence);
    this.node = element(`section.card.chart.chart-${definition.id}`,
      element('h2', definition.title, this.moment), this.legend, this.flags, this.plot);
  }

  setSeries(allSeries, scene, whyEmpty) {
    this.scene = scene;
    this.series = allSeries.filter(({ values }) => values.some(isKnown));
    this.plotted = this.series.filter(({ shape }) => shape !== 'strip');
    this.node.classList.toggle('is-empty', this.plotted.length === 0);
    show(this.absence, this.plotted.length === 0 && withFlags(whyEmpty));
    this.isDrawn = false;
    if (this.plotted.length === 0) this.freeGraph();
  }

  // A canvas keeps its pixels until it is collected, unless it is shrunk.
  freeGraph() {
    for (const canvas of this.canvas.querySelectorAll('canvas')) canvas.width = 0;
    this.graph?.destroy();
    Object.assign(this, { graph: null, identity: null, isDrawn: false });
    show(this.flags);
  }

  get size() { return { width: this.plot.clientWidth, height: this.plot.clientHeight }; }

  get isResized() { return this.size.width !== this.drawnSize?.width || this.size.height !== this.drawnSize.height; }

  // `highlight` is the moment or stretch that was gone to. Only the leading chart has room for several rows of flags.
  draw(range, { size, highlight, isLeading }) {
    this.drawnSize = size;
    if (this.plotted.length === 0 || size.width < NARROWEST_PLOT_PIXELS) return this.freeGraph();
    // dygraphs keeps the options of series that have gone, so another set of series gets another graph.
    const identity = JSON.stringify([this.plotted.map(({ label }) => label), cssColour('app'), size, devicePixelRatio]);
    if (identity !== this.identity) this.freeGraph();
    Object.assign(this, { identity, range, highlight, isDrawn: true });
    for (const series of this.plotted.filter(isDotted)) series.dots = visibleDots(series, range, size);
    this.scale = valueScale(this.plotted, range, this.definition, size.height);
    const margin = (range.to - range.from) / 100;  // so that no dot is cut in half
    const view = { dateWindow: [range.from - margin, range.to + margin], valueRange: [0, this.scale.top] };
    const rows = rowsOf(this.plotted, range, this.scene);
    if (this.graph) {
      this.graph.updateOptions({ file: rows, ...view });
    } else {
      this.graph = new Dygraph(this.canvas, rows, { ...this.options(), ...view });
      this.graph.resize = () => {};  // it would follow the window's size even while it is hidden, and has no width
    }
    showFlags(this.flags, this.graph, this.scene.marks, isLeading);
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
      gridLineColor: cssColour('grid'),
      gridLineWidth: 1,
      axisLineColor: cssColour('grid'),
      axisLabelFontSize: 11,
      xAxisHeight: 22,
      axisTickSize: 5,
      underlayCallback: (context, area, graph) => {
        drawMarks(context, area, graph, this.scene.marks, this.highlight);
        for (const series of this.series) {
          if (series.shape === 'strip') drawStrip(context, area, graph, series);
          if (series.isDuration) drawDurations(context, area, graph, series);
        }
      },
      axes: {
        x: { drawGrid: false, axisLabelWidth: 76, ticker: (from, to, pixels) => this.scene.axis.ticks(from, to, pixels) },
        y: { axisLabelWidth: 58, ticker: () => this.scale.ticks },
      },
    };
  }

  timeAt(x) { return this.graph?.toDataXCoord(x); }

  showSelection(ends) {
    this.selection.hidden = !ends;
    if (ends) Object.assign(this.selection.style, { left: `${Math.min(...ends)}px`, width: `${Math.abs(ends[1] - ends[0])}px` });
  }

  dotNear(place) { return this.isDrawn ? nearestDot(this.plotted, this.graph, place, POINTING_REACH_PIXELS) : null; }

  // Shows what a dot, {series, index}, stands for; or else nothing.
  read(dot) {
    this.ring.hidden = this.reading.hidden = !dot;
    if (!dot) return;
    const { series: { times, values, describe }, index } = dot;
    show(this.reading, element('b', this.definition.format(values[index])), ` ${describe(index)}`,
      element('br'), this.scene.axis.moment(times[index]));
    const [x, y] = this.graph.toDomCoords(Math.min(times[index], this.range.to), values[index]);
    const left = Math.max(0, Math.min(x - this.reading.offsetWidth / 2, this.plot.offsetWidth - this.reading.offsetWidth));
    Object.assign(this.reading.style, { left: `${left}px`, top: `${y - this.reading.offsetHeight - 10}px` });
    Object.assign(this.ring.style, { left: `${x}px`, top: `${y}px` });
  }

  // Shows the gauges' values at `time` in the legend; without a time, the last of the range, or its peaks.
  point(time) {
    if (!this.isDrawn) return;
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
    if (isPointed) this.cursor.style.left = `${this.graph.toDomXCoord(time)}px`;
  }
}
