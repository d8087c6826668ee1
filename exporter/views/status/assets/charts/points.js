// Which of a series' points are worth drawing in a range, and which one is pointed at.

const DOT_PIXELS = 5;
const DOTS_NEVER_THINNED = 3000;
const isDotted = ({ shape }) => shape === 'dots' || shape === 'dashes';

// The indices of the dots in the range. Of those that would cover each other the highest stays, so no peak is lost.
function visibleDots({ times, values }, { from, to }, { width, height }) {
  const inside = [];
  let highest = Number.MIN_VALUE;
  for (let index = 0; index < times.length; index++) {
    if (times[index] < from || times[index] > to || !isKnown(values[index])) continue;
    inside.push(index);
    highest = Math.max(highest, values[index]);
  }
  if (inside.length <= DOTS_NEVER_THINNED) return inside;
  const [columns, rows] = [width, height].map((pixels) => Math.ceil(pixels / DOT_PIXELS));
  const cells = new Map();
  for (const index of inside) {
    const cell = Math.floor((times[index] - from) / (to - from) * columns) * (rows + 1) + Math.floor(values[index] / highest * rows);
    if (!(values[cells.get(cell)] >= values[index])) cells.set(cell, index);
  }
  return [...cells.values()];
}

// The series side by side. To dygraphs, null is "no point here" and NaN is a gap. Samples share rows, so that
// they can be stacked; dots never do, as two may have one time.
function rowsOf(series, { from, to }, { longestStride, marks }) {
  // A line stops where samples are missing, and at a restart.
  const breaks = (start, end) => end - start > longestStride || marks.some(({ at }) => at > start && at <= end);
  const emptyRow = (time) => [time, ...series.map(() => null)];
  const rows = [emptyRow(from), emptyRow(to)];
  const shared = new Map();
  series.forEach(({ times, values, dots, isSampled }, column) => {
    const put = (time, value) => {
      let row = isSampled && shared.get(time);
      if (!row) rows.push(row = emptyRow(time));
      if (isSampled) shared.set(time, row);
      row[column + 1] = value;
    };
    for (const index of dots ?? times.keys()) {
      if (isSampled && breaks(times[index - 1], times[index])) put((times[index] + times[index - 1]) / 2, NaN);
      put(times[index], values[index] ?? NaN);
    }
  });
  return rows.sort((left, right) => left[0] - right[0]);
}

// The index of the time nearest to `time`, or -1 if none is within `reach`.
function nearestIndex(times, time, reach) {
  let nearest = -1;
  times.forEach((candidate, index) => {
    const distance = Math.abs(candidate - time);
    if (distance <= reach) [nearest, reach] = [index, distance];
  });
  return nearest;
}

// The drawn dot nearest to a place on the screen, as {series, index, x, y}; null if none is within `reach` pixels.
function nearestDot(allSeries, graph, place, reach) {
  let nearest = null;
  for (const series of allSeries.filter(({ shape }) => shape === 'dots')) {
    for (const index of series.dots) {
      const [x, y] = graph.toDomCoords(series.times[index], series.values[index]);
      const distance = Math.hypot(x - place.x, y - place.y);
      if (distance <= reach) [nearest, reach] = [{ series, index, x, y }, distance];
    }
  }
  return nearest;
}
