// Turns places on a chart's axis into the times that the log, or the viewer's clock, has for them.

const TICK_SECONDS = [
  0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800,
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3600), ...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((days) => days * 86400),
];
const TICK_COUNTS = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
const PIXELS_PER_TICK = 85;
const MOST_TICKS = 50;
const LONGEST_LOCAL_SECONDS = 1000 * 86400;

// "2026-12-25 20:52:42.123"
const isoText = (seconds) => new Date(Math.round(seconds * 1000)).toJSON()?.replace('T', ' ').slice(0, -1) ?? UNKNOWN;

function dateTick(seconds, step) {
  const text = isoText(seconds);
  if (step >= 1 && seconds % 86400 === 0) return text.slice(0, 10);
  return text.slice(11, step >= 60 ? 16 : step >= 1 ? 19 : 23);
}

function uptimeTick(seconds, step) {
  const [length, unit] = step >= 86400 ? [86400, 'd'] : step >= 3600 ? [3600, 'h'] : step >= 60 ? [60, 'min'] : [1, 's'];
  return `${Number((seconds / length).toFixed(3))} ${unit}`;
}

const CLOCKS = {
  date: { steps: TICK_SECONDS, tick: dateTick, reading: isoText },
  uptime: { steps: TICK_SECONDS, tick: uptimeTick, reading: (seconds) => `uptime ${seconds.toFixed(3)} s` },
  ordinal: { steps: TICK_COUNTS, tick: String, reading: (number) => `event ${Math.round(number)}` },
  calendar: { steps: TICK_SECONDS, tick: dateTick, reading: (seconds) => isoText(seconds).slice(0, 19) },
  local: { steps: TICK_SECONDS, tick: dateTick, reading: (seconds) => isoText(seconds).slice(11, 19) },
};

// A span is {from, shift, clock, offset}: a stretch over which the clock reads the place plus `shift`, and is `offset`
// seconds ahead of UTC. `zone` follows each date.
class TimeAxis {
  constructor(spans, zone = '') {
    Object.assign(this, { spans, zone });
  }

  // A span starts where the one before it ended, and that moment is the earlier one's.
  spanAt(at) { return this.spans.findLast(({ from }) => from < at) ?? this.spans[0]; }

  reading(at) { return CLOCKS[this.spanAt(at).clock].reading(at + this.spanAt(at).shift); }

  zoneAt(at) { return ['date', 'calendar'].includes(this.spanAt(at).clock) ? this.zone : ''; }

  moment(at) { return joinKnown([this.reading(at), this.zoneAt(at)], ' '); }

  // As dygraphs takes them. There are never more than fit into `pixels`.
  ticks(from, to, pixels) {
    const most = Math.floor(Math.min(pixels / PIXELS_PER_TICK, MOST_TICKS)) + 1;
    const room = (to - from) / Math.max(1, Math.min(pixels / PIXELS_PER_TICK, MOST_TICKS));
    const ticks = [];
    if (!(pixels > 0 && room > 0 && isKnown(room))) return ticks;
    this.spans.forEach(({ from: start, shift, clock }, index) => {
      const { steps, tick } = CLOCKS[clock];
      const step = steps.find((length) => length >= room) ?? room;
      const end = Math.min(to, this.spans[index + 1]?.from ?? to);
      const first = Math.ceil((Math.max(from, start) + shift) / step);
      for (let count = 0; count <= most && (first + count) * step - shift <= end; count++) {
        const reading = (first + count) * step;
        if (!(reading - shift - ticks.at(-1)?.v < 0.9 * room)) ticks.push({ v: reading - shift, label: tick(reading, step) });
      }
    });
    return ticks;
  }
}

// For Unix times.
const utcAxis = () => new TimeAxis([{ from: -Infinity, shift: 0, clock: 'calendar' }], 'UTC');

// For Unix times, in the viewer's zone. It has a span for each change of the clocks, and dates unless all is of today.
function localAxis({ from, to }) {
  const quarterHour = 900;
  const offsetAt = (time) => -60 * new Date(time * 1000).getTimezoneOffset();
  const clock = new Date(from * 1000).toDateString() === new Date().toDateString() ? 'local' : 'calendar';
  const spanFrom = (start, time) => ({ from: start, clock, shift: offsetAt(time), offset: offsetAt(time) });
  const spans = [spanFrom(-Infinity, from)];
  for (let day = Math.max(from, to - LONGEST_LOCAL_SECONDS); day < to; day += 86400) {
    if (offsetAt(day + 86400) === spans.at(-1).shift) continue;
    let change = Math.ceil(day / quarterHour) * quarterHour;
    while (offsetAt(change) === spans.at(-1).shift) change += quarterHour;
    spans.push(spanFrom(change, change));
  }
  return new TimeAxis(spans);
}
