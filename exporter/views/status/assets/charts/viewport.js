// The stretch of time that all charts show.

const NARROWEST_SECONDS = 0.02;
// Around a moment: enough to see what led there.
const SURROUNDINGS_SECONDS = 300;

const isRange = (range) => isKnown(range?.from) && isKnown(range.to) && range.from <= range.to;

class Viewport {
  constructor(onChange) {
    this.onChange = onChange;
    this.whole = { from: 0, to: 1 };
    this.usual = null;
    this.chosen = null;
  }

  get range() { return this.chosen ?? this.usual ?? this.whole; }

  get width() { return this.range.to - this.range.from; }

  // Keeps the width where the range would reach past an end.
  choose(range) {
    this.chosen = null;
    if (!isRange(range)) return;
    const { from, to } = this.whole;
    if (range.from >= from && range.to <= to && range.to - range.from >= NARROWEST_SECONDS) {
      this.chosen = { from: range.from, to: range.to };
    } else {
      const width = Math.min(Math.max(range.to - range.from, NARROWEST_SECONDS), to - from);
      const start = Math.max(from, Math.min((range.from + range.to - width) / 2, to - width));
      this.chosen = { from: start, to: start + width };
    }
    if (!this.usual && this.width >= (to - from) * (1 - 1e-9)) this.chosen = null;
  }

  // A moment or a stretch with what came just before and after it.
  around({ at, until }) {
    const { from, to } = this.whole;
    const end = Math.min(until ?? at, to);
    const margin = Math.max((end - at) / 2, Math.min(SURROUNDINGS_SECONDS, (to - from) / 10));
    return { from: Math.max(at - margin, from), to: Math.min(end + margin / 2, to) };
  }

  zoomTo(from, to) {
    if (!isRange({ from, to })) return;
    this.choose({ from, to });
    this.onChange();
  }

  zoomBy(factor, around = this.range.from + this.width / 2) {
    const { from, to } = this.range;
    this.zoomTo(around - (around - from) / factor, around + (to - around) / factor);
  }

  moveBy(seconds) { this.zoomTo(this.range.from + seconds, this.range.to + seconds); }

  reset() {
    this.chosen = null;
    this.onChange();
  }
}
