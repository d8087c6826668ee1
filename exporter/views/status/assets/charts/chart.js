// One dygraph with its title and legend. dygraphs writes its labels as HTML, so it is given only numbers.

const POINTING_REACH_PIXELS = 40;

// A series is {label, colour, shape, times, values}, with an optional describe(index). Samples of a gauge have
// isSampled, and show their value in the legend; a dot shows its own beside itself.
class Chart {
  constructor(definition) {
    this.definition = definition;
    this.legend = element('div.legend');
    this.moment = element('span.moment');
    this.canvas = element('div.canvas');
    this.absence = element('p.absence');
    for (const name of ['cursor', 'selection', 'ring', 'reading']) this[name] = element(`div.${name}`, { hidden: '' });
    this.plot = element('div.plot', { tabindex: 0, role: 'img', 'aria-label': `Chart: ${definition.title}. Plus, minus and the arrows zoom and move.` },
      this.canvas, this.cursor, this.selection, this.ring, this.reading, this.absence);
    this.node = element(`section.card.chart.chart-${definition.id}`, element('h2', definition.title, this.moment), this.legend, this.plot);
  }

  // `scene` is what all charts share: {axis, marks, longestStride}.
  setSeries(allSeries, scene, whyEmpty) {
    this.scene = scene;
    this.series = allSeries.filter(({ values }) => values.some(isKnown));
    this.plotted = this.series.filter(({ shape }) => shape !== 'strip');
    this.node.classList.toggle('is-empty', this.plotted.length === 0);
    show(this.absence, this.plotted.length === 0 && withFlags(whyEmpty));
  }

  draw(range) {
    // dygraphs keeps the options of series that have gone, so another set of series gets another graph.
    const identity = JSON.stringify([this.plotted.map(({ label }) => label), cssColour('grid')]);
    if (identity !== this.identity) {
      this.graph?.destroy();
      this.graph = null;
      this.identity = identity;
    }
    if (this.plotted.length === 0) return;
    for (const series of this.plotted.filter(isDotted)) series.dots = visibleDots(series, range, this.plot.getBoundingClientRect());
    const rows = rowsOf(this.plotted, range, this.scene);
    const margin = (range.to - range.from) / 100;  // so that no dot is cut in half
    const dateWindow = [range.from - margin, range.to + margin];
    if (this.graph) this.graph.updateOptions({ file: rows, dateWindow });
    else this.graph = new Dygraph(this.canvas, rows, { ...this.options(), dateWindow });
    this.graph.resize();
  }

  options() {
    const { format, stacked = false, binary = false } = this.definition;
    const styles = this.plotted.map(({ colour, shape }, index) => [`s${index}`, { color: cssColour(colour), ...SHAPES[shape] }]);
    return {
      labels: ['x', ...styles.map(([name]) => name)],
      series: Object.fromEntries(styles),
      stackedGraph: stacked,
      connectSeparatedPoints: true,
      includeZero: true,
      labelsKMG2: binary,
      legend: 'never',
      interactionModel: {},
      highlightCircleSize: 0,
      gridLineColor: cssColour('grid'),
      gridLineWidth: 1,
      axisLineColor: cssColour('grid'),
      axisLabelFontSize: 11,
      xAxisHeight: 22,
      axisTickSize: 5,
      underlayCallback: (context, area, graph) => {
        for (const strip of this.series.filter(({ shape }) => shape === 'strip')) drawStrip(context, area, graph, strip);
        drawMarks(context, area, graph, this.scene.marks);
      },
      axes: {
        x: { drawGrid: false, axisLabelWidth: 76, ticker: (from, to, pixels) => this.scene.axis.ticks(from, to, pixels) },
        y: { axisLabelWidth: 58, pixelsPerLabel: 32, axisLabelFormatter: (value) => (value === 0 ? '0' : withoutIdleZeros(format(value))) },
      },
    };
  }

  timeAt(x) { return this.graph?.toDataXCoord(x); }

  showSelection(ends) {
    this.selection.hidden = !ends;
    if (ends) Object.assign(this.selection.style, { left: `${Math.min(...ends)}px`, width: `${Math.abs(ends[1] - ends[0])}px` });
  }

  // Shows the dot nearest to `place`, and returns its time.
  readDot(place) {
    const dot = place && this.graph && nearestDot(this.plotted, this.graph, place, POINTING_REACH_PIXELS);
    this.ring.hidden = this.reading.hidden = !dot;
    if (!dot) return undefined;
    const { series, index, x, y } = dot;
    show(this.reading, element('b', this.definition.format(series.values[index])), ` ${series.describe(index)}`,
      element('br'), this.scene.axis.moment(series.times[index]));
    const left = Math.max(0, Math.min(x - this.reading.offsetWidth / 2, this.plot.offsetWidth - this.reading.offsetWidth));
    Object.assign(this.reading.style, { left: `${left}px`, top: `${y - this.reading.offsetHeight - 10}px` });
    Object.assign(this.ring.style, { left: `${x}px`, top: `${y}px` });
    return series.times[index];
  }

  // Shows the gauges' values at `time` in the legend; without a time, the newest.
  point(time) {
    const isPointed = isKnown(time) && this.graph !== null;
    const entry = ({ label, colour, shape, times, values, describe, isSampled }) => {
      const index = isPointed && isSampled ? nearestIndex(times, time, this.scene.longestStride) : times.length - 1;
      const text = () => (isKnown(values[index]) ? describe?.(index) ?? this.definition.format(values[index]) : UNKNOWN);
      return element('span', element(`i.${shape}`, { style: `color: var(--${colour})` }), label, isSampled && element('b', text()));
    };
    const entries = this.series.filter(({ shape }) => shape !== 'none').map(entry);
    show(this.legend, this.definition.stacked ? entries.reverse() : entries);
    show(this.moment, isPointed && this.scene.axis.moment(time));
    this.cursor.hidden = !isPointed;
    if (isPointed) this.cursor.style.left = `${this.graph.toDomXCoord(time)}px`;
  }
}
