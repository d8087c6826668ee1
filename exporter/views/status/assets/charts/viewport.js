// The stretch of time that all charts show.

const NARROWEST_SECONDS = 0.02;

class Viewport {
  constructor(onChange) {
    this.onChange = onChange;
    this.whole = { from: 0, to: 1 };
    this.chosen = null;
  }

  get range() { return this.chosen ?? this.whole; }

  get width() { return this.range.to - this.range.from; }

  // Keeps the width where the range would reach past an end.
  zoomTo(from, to) {
    const width = Math.max(to - from, NARROWEST_SECONDS);
    const start = Math.max(this.whole.from, Math.min((from + to - width) / 2, this.whole.to - width));
    this.chosen = width < this.whole.to - this.whole.from ? { from: start, to: start + width } : null;
    this.onChange();
  }

  zoomBy(factor, around = this.range.from + this.width / 2) {
    const { from, to } = this.range;
    this.zoomTo(around - (around - from) / factor, around + (to - around) / factor);
  }

  moveBy(seconds) {
    if (this.chosen) this.zoomTo(this.range.from + seconds, this.range.to + seconds);
  }

  reset() {
    this.chosen = null;
    this.onChange();
  }
}

// Each is a button, and works by its keys while a chart or a button has the focus.
const ZOOM_ACTIONS = [
  { text: '←', title: 'Earlier', keys: ['ArrowLeft'], run: (viewport) => viewport.moveBy(-viewport.width / 4) },
  { text: '→', title: 'Later', keys: ['ArrowRight'], run: (viewport) => viewport.moveBy(viewport.width / 4) },
  { text: '−', title: 'Zoom out', keys: ['-'], run: (viewport) => viewport.zoomBy(0.5) },
  { text: '+', title: 'Zoom in', keys: ['+', '='], run: (viewport) => viewport.zoomBy(2) },
  { text: 'All', title: 'Show all', keys: ['0', 'Escape'], run: (viewport) => viewport.reset() },
];

function zoomButtons(viewport) {
  return ZOOM_ACTIONS.map(({ text, title, keys, run }) => {
    const button = element('button', { title: `${title} (${keys[0]})`, 'aria-label': title }, text);
    button.addEventListener('click', () => run(viewport));
    return button;
  });
}

function zoomByKey(event, viewport) {
  const action = ZOOM_ACTIONS.find(({ keys }) => keys.includes(event.key));
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action.run(viewport);
}
