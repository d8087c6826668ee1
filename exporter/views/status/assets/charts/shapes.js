// How a series looks on the canvas.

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

// A long jagged shape is slow to fill, so it is filled in slices. They meet on whole pixels, and leave no seam.
const POINTS_IN_SLICE = 32;

// Fills from each point down to `floor(point, plot)`.
const areaPlotter = (alpha, floor) => (plot) => {
  const { drawingContext: context, dygraph: graph } = plot;
  const ratio = devicePixelRatio;
  const xOf = (point) => Math.round(point.canvasx * ratio) / ratio;
  Object.assign(context, { fillStyle: plot.color, globalAlpha: alpha });
  for (const run of unbrokenRuns(plot.points)) {
    for (let start = 0; start < run.length - 1; start += POINTS_IN_SLICE) {
      const slice = run.slice(start, start + POINTS_IN_SLICE + 1);
      context.beginPath();
      for (const point of slice) context.lineTo(xOf(point), point.canvasy);
      for (const point of slice.reverse()) context.lineTo(xOf(point), graph.toDomYCoord(floor(point, plot)));
      context.fill();
    }
  }
  context.globalAlpha = 1;
};

const markPlotter = (draw) => (plot) => {
  plot.drawingContext.fillStyle = plot.color;
  for (const point of plot.points) if (isKnown(point.yval)) draw(plot.drawingContext, point, plot);
};

const { linePlotter } = Dygraph.Plotters;
// A band reaches down to the series that follows it. dygraphs' columns begin with the time.
const valueOfNextSeries = (point, plot) => plot.dygraph.getValue(point.idx, plot.seriesIndex + 2);

// The ways to draw a series, as dygraphs' options. Each has a swatch of the same name in charts.css.
const SHAPES = {
  line: { strokeWidth: 2 },
  limit: { strokeWidth: 1.5, strokePattern: [6, 4] },
  area: { strokeWidth: 1, plotter: (plot) => [areaPlotter(0.15, () => 0), linePlotter].forEach((draw) => draw(plot)) },
  layer: { plotter: areaPlotter(0.75, (point) => point.yval_stacked - point.yval) },
  band: { plotter: areaPlotter(0.2, valueOfNextSeries) },
  dots: {
    plotter: markPlotter((context, point, plot) => {
      const radius = plot.points.length < 300 ? 3 : 2;
      context.beginPath();
      // One near zero rests on the axis, which would cut it in half.
      context.arc(point.canvasx, Math.min(point.canvasy, plot.plotArea.h - radius), radius, 0, 2 * Math.PI);
      context.fill();
    }),
  },
  dashes: { plotter: markPlotter((context, point) => context.fillRect(point.canvasx - 3, point.canvasy - 1, 6, 2)) },
  none: { plotter: () => {} },
};

// A ratio, shown by the strength of a strip along the top.
function drawStrip(context, projection, { colour, times, values }) {
  const { area } = projection;
  const toPixel = (time) => Math.max(area.x, Math.min(Math.round(projection.x(time)), area.x + area.w));
  context.fillStyle = cssColour(colour);
  for (let index = 1; index < times.length; index++) {
    const left = toPixel(times[index - 1]);
    context.globalAlpha = values[index] > 0 ? 0.2 + 0.8 * values[index] : 0;
    context.fillRect(left, area.y, toPixel(times[index]) - left, 5);
  }
  context.globalAlpha = 1;
}

// What lasted longer than its dot is wide gets a bar over its length.
function drawDurations(context, projection, { colour, times, values, dots }) {
  const { area, secondsPerPixel } = projection;
  context.fillStyle = cssColour(colour);
  for (const index of dots.filter((one) => values[one] > 3 * secondsPerPixel)) {
    const left = Math.max(projection.x(times[index] - values[index]), area.x);
    const width = Math.min(projection.x(times[index]), area.x + area.w) - left;
    const top = projection.y(values[index]);
    context.globalAlpha = 0.25;
    context.fillRect(left, top, width, area.y + area.h - top);
    context.globalAlpha = 1;
    context.fillRect(left, top - 1, width, 2);
  }
}
