// The upright axis of a chart: how high it reaches, and its ticks.

const PIXELS_PER_VALUE_TICK = 34;
const GIBIBYTE = 2 ** 30;
const HEADROOM = 1.05;
// A limit this many times the highest value would press the values into a flat line.
const FARTHEST_LIMIT = 3;

// The lowest of 1, 2, 5, 10 and so on, or of the powers of two, that is at least `least`.
function roundStep(least, isBinary) {
  if (isBinary) return 2 ** Math.ceil(Math.log2(least));
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= least * (1 - 1e-9));
}

// The highest that the series reach in the range; where they are stacked, together.
function highestValue(allSeries, range, isStacked) {
  const sums = new Map();
  let highest = 0;
  for (const series of allSeries) {
    for (const index of series.dots ?? indicesAround(series.times, range)) {
      const time = series.times[index];
      const value = (series.values[index] ?? 0) + (isStacked ? sums.get(time) ?? 0 : 0);
      if (isStacked) sums.set(time, value);
      if (value > highest) highest = value;
    }
  }
  return highest;
}

// As {top, ticks, above}, where `above` has the limits that were left off. The steps are no finer than `format` can write.
function valueScale(allSeries, range, { format, stacked, binary, least = 0 }, pixels) {
  const limits = allSeries.filter(({ shape }) => shape === 'limit');
  const highest = highestValue(allSeries.filter((series) => !limits.includes(series)), range, stacked);
  const above = limits.filter((limit) => highest > 0 && highestValue([limit], range) > FARTHEST_LIMIT * Math.max(highest, least));
  const reach = Math.max(highest, least, highestValue(limits.filter((limit) => !above.includes(limit)), range)) || 1;
  const isInGibibytes = binary && reach >= 8 * GIBIBYTE;
  const labelOf = (value) => (value === 0 ? '0' : isInGibibytes ? `${value / GIBIBYTE} GiB` : withoutIdleZeros(format(value)));
  const canBeWritten = (step) => {
    const labels = [1, 2, 3, 4].map((times) => labelOf(times * step));
    return parseFloat(labels[0]) > 0 && new Set(labels).size === labels.length;
  };
  let step = roundStep(reach / Math.max(2, Math.floor(pixels / PIXELS_PER_VALUE_TICK)), binary);
  for (let tries = 0; tries < 64 && !canBeWritten(step); tries++) step = roundStep(1.5 * step, binary);
  const top = HEADROOM * Math.max(reach, step);
  const ticks = Array.from({ length: Math.floor(top / step) + 1 }, (_, times) => ({ v: times * step, label: labelOf(times * step) }));
  return { top, ticks, above };
}
