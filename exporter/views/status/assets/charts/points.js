// Which of a series' points are worth drawing in a range, and which one is pointed at.

const DOT_PIXELS = 5;
const DOTS_NEVER_THINNED = 3000;
const isDotted = ({ shape }) => shape === 'dots' || shape === 'dashes';

// The indices of the dots in the range. Of those that would cover each other the highest stays, so no peak is lost.
function visibleDots({ times, values, isDuration }, { from, to }, { width, height }) {
  const inside = [];
  let highest = Number.MIN_VALUE;
  for (let index = 0; index < times.length; index++) {
    if (!isKnown(values[index]) || times[index] < from) continue;
    if (times[index] > to && !(isDuration && times[index] - values[index] < to)) continue;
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

// Of rising times: the indices of those in the range, and of the one on each side, to which a line goes on.
function indicesAround(times, { from, to }) {
  const first = Math.max(0, times.findLastIndex((time) => time < from));
  const after = times.findIndex((time) => time > to);
  return times.slice(first, after < 0 ? times.length : after + 1).map((_, step) => first + step);
}

// The most time between two samples with none missing. It may depend on their age.
const strideAt = (longestStride, time) => (typeof longestStride === 'function' ? longestStride(time) : longestStride);

// The series side by side. To dygraphs, null is "no point here" and NaN is a gap. Samples share rows, so that
// they can be stacked; dots never do, as two may have one time.
function rowsOf(series, { from, to }, { longestStride, marks }) {
  // A line stops where samples are missing, and at a restart.
  const restarts = marks.filter(({ breaksLines }) => breaksLines).map(({ at }) => at).sort((one, other) => one - other);
  const nulls = series.map(() => null);
  const emptyRow = (time) => [time].concat(nulls);
  const rows = [emptyRow(from), emptyRow(to)];
  const shared = new Map();
  series.forEach(({ times, values, dots, isSampled }, column) => {
    const put = (time, value) => {
      let row = isSampled && shared.get(time);
      if (!row) rows.push(row = emptyRow(time));
      if (isSampled) shared.set(time, row);
      row[column + 1] = value;
    };
    let next = 0;
    const breaks = (start, end) => {
      while (restarts[next] < start) next++;
      return restarts[next] < end || end - start > strideAt(longestStride, start);
    };
    for (const index of dots ?? indicesAround(times, { from, to })) {
      if (isSampled && index > 0 && breaks(times[index - 1], times[index])) put((times[index] + times[index - 1]) / 2, NaN);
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

// The index of the highest value in the range, or -1. A limit may be known only from before or after it.
function peakIndex({ times, values, shape }, range) {
  const counts = (index) => isKnown(values[index]) && (shape === 'limit' || (times[index] >= range.from && times[index] <= range.to));
  return indicesAround(times, range).filter(counts).reduce((peak, index) => (values[peak] >= values[index] ? peak : index), -1);
}

// The drawn dot nearest to a place on the screen, as {series, index}; null if none is within `reach` pixels. The whole
// bar of a duration counts, after any dot that is near.
function nearestDot(allSeries, projection, place, reach) {
  let nearest = null;
  let bar = null;
  const time = projection.timeAt(place.x);
  for (const series of allSeries.filter(({ shape }) => shape === 'dots')) {
    for (const index of series.dots) {
      const [end, value] = [series.times[index], series.values[index]];
      const distance = Math.hypot(projection.x(end) - place.x, projection.y(value) - place.y);
      if (distance <= reach) [nearest, reach] = [{ series, index }, distance];
      if (series.isDuration && time <= end && time >= end - value) bar = { series, index };
    }
  }
  return nearest ?? bar;
}

// A step of nextPoint, once a refresh has moved the indices; null if it has gone.
function foundAgain(allSeries, step) {
  const { times = [], dots } = allSeries[step.column] ?? {};
  const index = times[step.index] === step.time ? step.index : dots?.find((one) => times[one] === step.time) ?? times.indexOf(step.time);
  return index < 0 ? null : { ...step, index };
}

// The dot or sample after `last`, or before it, as {time, column, index}. With no last one it is the first, or the last.
function nextPoint(allSeries, range, last, direction) {
  const firstSampled = allSeries.find(({ isSampled }) => isSampled);
  const inRange = ({ times }) => indicesAround(times, range).filter((index) => times[index] >= range.from && times[index] <= range.to);
  const order = (one, other) => direction * (one.time - other.time || one.column - other.column || one.index - other.index);
  const points = allSeries.flatMap((series, column) => (series.shape === 'dots' ? series.dots : series === firstSampled ? inRange(series) : [])
    .map((index) => ({ time: series.times[index], column, index })));
  return points.sort(order).find((point) => !last || order(point, last) > 0) ?? last;
}
