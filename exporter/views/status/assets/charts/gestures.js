// What a mouse or fingers do on one chart: point or tap to read, drag to choose a range, pinch to zoom.

const SHORTEST_DRAG_PIXELS = 8;
const TAP_READING_MILLISECONDS = 4000;

class Gestures {
  // `onPoint` takes a place on the chart, or null.
  constructor(chart, viewport, onPoint) {
    Object.assign(this, { chart, viewport, onPoint, pressed: new Map(), dragStart: null });
    const on = (type, handler) => chart.plot.addEventListener(type, handler, { passive: false });
    on('pointerdown', (event) => event.button === 0 && this.press(event));
    on('pointermove', (event) => this.move(event));
    on('pointerup', (event) => this.release(event));
    on('pointercancel', (event) => {
      this.forget(event);
      onPoint(null);
    });
    on('pointerleave', (event) => event.pointerType === 'mouse' && onPoint(null));
    on('dblclick', () => viewport.reset());
    on('wheel', (event) => this.wheel(event));
  }

  placeOf({ clientX, clientY }) {
    const { left, top } = this.chart.plot.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  press(event) {
    this.lingering?.abort();
    const place = this.placeOf(event);
    this.chart.plot.setPointerCapture(event.pointerId);
    this.pressed.set(event.pointerId, place.x);
    this.dragStart = this.pressed.size === 1 ? place.x : null;
    this.chart.showSelection(null);
    this.onPoint(place);
  }

  move(event) {
    const place = this.placeOf(event);
    if (this.pressed.size === 2 && this.pressed.has(event.pointerId)) return this.pinch(event.pointerId, place.x);
    if (this.dragStart !== null) this.chart.showSelection([this.dragStart, place.x]);
    this.onPoint(place);
  }

  pinch(finger, x) {
    const [, pivot] = [...this.pressed].find(([id]) => id !== finger);
    const spread = (end) => Math.max(Math.abs(end - pivot), SHORTEST_DRAG_PIXELS);
    this.viewport.zoomBy(spread(x) / spread(this.pressed.get(finger)), this.chart.timeAt(pivot));
    this.pressed.set(finger, x);
  }

  release(event) {
    const ends = [this.dragStart, this.placeOf(event).x];
    this.forget(event);
    if (event.pointerType !== 'mouse') this.linger();
    if (ends[0] === null || Math.abs(ends[1] - ends[0]) < SHORTEST_DRAG_PIXELS) return;
    const { from, to } = this.viewport.range;
    const [start, end] = ends.sort((left, right) => left - right).map((x) => this.chart.timeAt(x));
    this.viewport.zoomTo(Math.max(start, from), Math.min(end, to));
  }

  // A finger never leaves a chart as a mouse does, so its reading goes at the next touch, or after a while.
  linger() {
    this.lingering?.abort();
    const { signal } = this.lingering = new AbortController();
    const clear = () => {
      this.lingering.abort();
      this.onPoint(null);
    };
    const timer = setTimeout(clear, TAP_READING_MILLISECONDS);
    signal.addEventListener('abort', () => clearTimeout(timer));
    addEventListener('pointerdown', clear, { signal, capture: true });
  }

  forget(event) {
    this.pressed.delete(event.pointerId);
    this.dragStart = null;
    this.chart.showSelection(null);
  }

  // A plain wheel scrolls the page. A pinch on a trackpad comes as a wheel with Ctrl.
  wheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.viewport.zoomBy(2 ** Math.max(-1, Math.min(-event.deltaY / 100, 1)), this.chart.timeAt(this.placeOf(event).x));
  }
}
