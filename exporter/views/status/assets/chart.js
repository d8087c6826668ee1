// One dygraph with its title and legend. dygraphs writes its labels as HTML, so it is given only numbers.

const cssColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// The runs of a series' points between its gaps.
function unbrokenRuns(points) {
  const runs = [[]];
  for (const point of points) {
    if (isKnown(point.yval)) runs.at(-1).push(point);
    else if (point.yval !== null) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

function fillBetween(context, top, bottom, colour, alpha) {
  context.beginPath();
  for (const [x, y] of [...top, ...bottom.reverse()]) context.lineTo(x, y);
  Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
  context.fill();
  context.globalAlpha = 1;
}

// Fills from each point down to `floor(point, plot)`.
const areaPlotter = (alpha, floor) => (plot) => {
  for (const run of unbrokenRuns(plot.points)) {
    const top = run.map((point) => [point.canvasx, point.canvasy]);
    const bottom = run.map((point) => [point.canvasx, plot.dygraph.toDomYCoord(floor(point, plot))]);
    fillBetween(plot.drawingContext, top, bottom, plot.color, alpha);
  }
};

const markPlotter = (draw) => (plot) => {
  plot.drawingContext.fillStyle = plot.color;
  for (const point of plot.points) if (isKnown(point.yval)) draw(plot.drawingContext, point, plot);
};

const { linePlotter } = Dygraph.Plotters;
// A band reaches down to the series that follows it. dygraphs' columns begin with the time.
const valueOfNextSeries = (point, plot) => plot.dygraph.getValue(point.idx, plot.seriesIndex + 2);

// The ways to draw a series, as dygraphs' options. Each has a swatch of the same name in page.css.
const SHAPES = {
  line: { strokeWidth: 2 },
  limit: { strokeWidth: 1.5, strokePattern: [6, 4] },
  area: { strokeWidth: 1, plotter: (plot) => [areaPlotter(0.15, () => 0), linePlotter].forEach((draw) => draw(plot)) },
  layer: { plotter: areaPlotter(0.75, (point) => point.yval_stacked - point.yval) },
  band: { plotter: areaPlotter(0.2, valueOfNextSeries) },
  dots: {
    plotter: markPlotter((context, point) => {
      context.beginPath();
      context.arc(point.canvasx, point.canvasy, 2.25, 0, 2 * Math.PI);
      context.fill();
    }),
  },
  dashes: { plotter: markPlotter((context, point) => context.fillRect(point.canvasx - 3, point.canvasy - 1, 6, 2)) },
  none: { plotter: () => {} },
};

// The index of the time nearest to `time`, or -1 if none is within `reach`.
function nearestIndex(times, time, reach) {
  let nearest = -1;
  times.forEach((candidate, index) => {
    const distance = Math.abs(candidate - time);
    if (distance <= reach) [nearest, reach] = [index, distance];
  });
  return nearest;
}

// The series side by side. To dygraphs, null is "no point here" and NaN is a gap.
function rowsOf(series, { scale, longestStride }) {
  const rows = new Map();
  series.forEach(({ times, values, isSampled }, column) => {
    const put = (time, value) => {
      if (!rows.has(time)) rows.set(time, [time * scale, ...series.map(() => null)]);
      rows.get(time)[column + 1] = value;
    };
    times.forEach((time, index) => {
      if (isSampled && time - times[index - 1] > longestStride) put((time + times[index - 1]) / 2, NaN);
      put(time, values[index] ?? NaN);
    });
  });
  return [...rows.values()].sort((left, right) => left[0] - right[0]);
}

// A series is {label, colour, shape, times, values}, with an optional describe(index) for the legend. One whose
// shape is "strip" is a ratio, shown by the strength of a strip along the top.
class Chart {
  constructor(definition, onPoint) {
    this.definition = definition;
    this.legend = element('div.legend');
    this.moment = element('span.moment');
    this.canvas = element('div.canvas', { role: 'img', 'aria-label': `Chart: ${definition.title}` });
    this.cursor = element('div.cursor', { hidden: '' });
    this.absence = element('p.absence');
    const plot = element('div.plot', this.canvas, this.cursor, this.absence);
    this.node = element('section.card.chart', { id: `chart-${definition.id}` },
      element('h2', definition.title, this.moment), this.legend, plot);

    this.canvas.addEventListener('pointermove', (event) => {
      const x = event.clientX - this.canvas.getBoundingClientRect().left;
      if (this.graph) onPoint(this.graph.toDataXCoord(x) / this.axis.scale);
    });
    this.canvas.addEventListener('pointerleave', () => onPoint(null));
  }

  draw(allSeries, axis, whyEmpty) {
    this.axis = axis;
    this.series = allSeries.filter(({ values }) => values.some(isKnown));
    const plotted = this.series.filter(({ shape }) => shape !== 'strip');
    this.node.classList.toggle('is-empty', plotted.length === 0);
    show(this.absence, plotted.length === 0 && whyEmpty);

    // dygraphs keeps the options of series that have gone, so another set of series gets another graph.
    const identity = JSON.stringify([plotted.map(({ label }) => label), axis.clock, cssColour('grid')]);
    if (identity !== this.identity) {
      this.graph?.destroy();
      this.graph = null;
      this.identity = identity;
    }
    if (plotted.length === 0) return;
    const rows = rowsOf(plotted, axis);
    const margin = (axis.to - axis.from) / 100;  // so that no mark is cut in half
    const dateWindow = [(axis.from - margin) * axis.scale, (axis.to + margin) * axis.scale];
    if (this.graph) this.graph.updateOptions({ file: rows, dateWindow });
    else this.graph = new Dygraph(this.canvas, rows, { ...this.options(plotted), dateWindow });
    this.graph.resize();
  }

  options(plotted) {
    const { formatAxis, stacked = false, binary = false } = this.definition;
    const styles = plotted.map(({ colour, shape }, index) => [`s${index}`, { color: cssColour(colour), ...SHAPES[shape] }]);
    return {
      labels: ['x', ...styles.map(([name]) => name)],
      series: Object.fromEntries(styles),
      stackedGraph: stacked,
      connectSeparatedPoints: true,
      includeZero: true,
      labelsKMG2: binary,
      labelsUTC: this.axis.clock === 'date',
      legend: 'never',
      interactionModel: {},
      highlightCircleSize: 0,
      gridLineColor: cssColour('grid'),
      gridLineWidth: 1,
      axisLineColor: cssColour('grid'),
      axisLabelFontSize: 11,
      xAxisHeight: 22,
      axisTickSize: 5,
      underlayCallback: (context, area, graph) => this.drawStrips(context, area, graph),
      axes: {
        x: { drawGrid: false, pixelsPerLabel: 80, ...this.axis.options },
        y: { axisLabelWidth: 54, pixelsPerLabel: 28, axisLabelFormatter: (value) => (value === 0 ? '0' : formatAxis(value)) },
      },
    };
  }

  drawStrips(context, area, graph) {
    const toPixel = (time) => Math.max(area.x, Math.round(graph.toDomXCoord(time * this.axis.scale)));
    for (const { colour, times, values } of this.series.filter(({ shape }) => shape === 'strip')) {
      context.fillStyle = cssColour(colour);
      for (let index = 1; index < times.length; index++) {
        const left = toPixel(times[index - 1]);
        context.globalAlpha = values[index] > 0 ? 0.2 + 0.8 * values[index] : 0;
        context.fillRect(left, area.y, toPixel(times[index]) - left, 5);
      }
      context.globalAlpha = 1;
    }
  }

  // Shows the values at `time` in the legend; with null, the newest.
  point(time) {
    const { from, to, scale, reach, formatTime } = this.axis;
    const isInside = time !== null && time >= from && time <= to && this.graph !== null;
    const entry = ({ label, colour, shape, times, values, describe }) => {
      const index = isInside ? nearestIndex(times, time, reach) : times.length - 1;
      const text = isKnown(values[index]) ? describe?.(index) ?? this.definition.format(values[index]) : UNKNOWN;
      const swatch = element(`i.${shape}`, { style: `color: var(--${colour})` });
      return element('span', swatch, label, describe !== null && element('b', text));
    };
    const entries = this.series.filter(({ shape }) => shape !== 'none').map(entry);
    show(this.legend, this.definition.stacked ? entries.reverse() : entries);
    show(this.moment, isInside && formatTime(time));
    this.cursor.hidden = !isInside;
    if (isInside) this.cursor.style.left = `${this.graph.toDomXCoord(time * scale)}px`;
  }
}
