// Turns places on a chart's axis into the times that the log, or the viewer's clock, has for them.

const TICK_SECONDS = [
  0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800,
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3600), ...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((days) => days * 86400),
];
const TICK_COUNTS = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
const PIXELS_PER_TICK = 85;

// "2026-12-25 20:52:42.123"
const isoText = (seconds) => new Date(Math.round(seconds * 1000)).toJSON()?.replace('T', ' ').slice(0, -1) ?? UNKNOWN;

function dateTick(seconds, step) {
  const text = isoText(seconds);
  if (step >= 1 && seconds % 86400 === 0) return text.slice(0, 10);
  return text.slice(11, step >= 60 ? 16 : step >= 1 ? 19 : 23);
}

function uptimeTick(seconds, step) {
  const [length, unit] = step >= 3600 ? [3600, 'h'] : step >= 60 ? [60, 'min'] : [1, 's'];
  return `${Number((seconds / length).toFixed(3))} ${unit}`;
}

const CLOCKS = {
  date: { steps: TICK_SECONDS, tick: dateTick, moment: isoText },
  uptime: { steps: TICK_SECONDS, tick: uptimeTick, moment: (seconds) => `uptime ${seconds.toFixed(3)} s` },
  ordinal: { steps: TICK_COUNTS, tick: String, moment: (number) => `number ${Math.round(number)}` },
  local: { steps: TICK_SECONDS, tick: dateTick, moment: (seconds) => isoText(seconds).slice(11, 19) },
};

// A span is {from, to, shift, clock}: a stretch over which the clock reads the place plus `shift`.
class TimeAxis {
  constructor(spans, zone = '') {
    Object.assign(this, { spans, zone });
  }

  // A span starts where the one before it ended, and that moment is the earlier one's.
  moment(at) {
    const { clock, shift } = this.spans.findLast(({ from }) => from < at) ?? this.spans[0];
    return CLOCKS[clock].moment(at + shift) + (clock === 'date' ? this.zone : '');
  }

  // As dygraphs takes them.
  ticks(from, to, pixels) {
    const room = (to - from) * PIXELS_PER_TICK / pixels;
    const ticks = [];
    this.spans.forEach(({ from: start, shift, clock }, index) => {
      const { steps, tick } = CLOCKS[clock];
      const step = steps.find((length) => length >= room) ?? room;
      const end = Math.min(to, this.spans[index + 1]?.from ?? to);
      for (let number = Math.ceil((Math.max(from, start) + shift) / step); number * step - shift <= end; number++) {
        const at = number * step - shift;
        if (!(at - ticks.at(-1)?.v < 0.9 * room)) ticks.push({ v: at, label: tick(number * step, step) });
      }
    });
    return ticks;
  }
}
