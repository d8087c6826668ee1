// The range that the charts show, as two times that can be typed over, and the buttons that change it.

// Each is a button, and works by its keys while a chart or a button has the focus.
const ZOOM_ACTIONS = [
  { text: '←', title: 'Earlier', keys: ['ArrowLeft'], run: (viewport) => viewport.moveBy(-viewport.width / 4) },
  { text: '→', title: 'Later', keys: ['ArrowRight'], run: (viewport) => viewport.moveBy(viewport.width / 4) },
  { text: '−', title: 'Zoom out', keys: ['-'], run: (viewport) => viewport.zoomBy(0.5) },
  { text: '+', title: 'Zoom in', keys: ['+', '='], run: (viewport) => viewport.zoomBy(2) },
  { text: 'All', title: 'Show all', keys: ['0'], run: (viewport) => viewport.zoomTo(viewport.whole.from, viewport.whole.to) },
  { text: 'Latest', title: 'Show the latest', keys: ['Escape'], run: (viewport) => viewport.reset(), needsUsual: true },
];

function zoomByKey(event, viewport) {
  const action = ZOOM_ACTIONS.find(({ keys }) => keys.includes(event.key));
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action.run(viewport);
}

class ZoomBar {
  constructor(node, viewport) {
    Object.assign(this, { node, viewport });
    const field = (end, label) => {
      const input = element(`input.${end}`, { 'aria-label': label, spellcheck: false, autocomplete: 'off', enterkeyhint: 'go' });
      input.addEventListener('change', () => this.take(end));
      input.addEventListener('keydown', ({ key }) => key === 'Escape' && this.forgetTyping());
      input.addEventListener('input', () => input.classList.add('is-typed'));
      return input;
    };
    this.fields = { from: field('from', 'Show from this time'), to: field('to', 'Show until this time') };
    this.zone = element('span.zone');
    this.complaint = element('p.complaint', { role: 'alert', hidden: '' });
    this.buttons = ZOOM_ACTIONS.map(({ text, title, keys, run }) => {
      const button = element('button', { title: `${title} (${keys[0]})`, 'aria-label': title }, text);
      button.addEventListener('click', () => run(viewport));
      button.addEventListener('keydown', (event) => zoomByKey(event, viewport));
      return button;
    });
    node.append(element('span.period', this.fields.from, 'to', this.fields.to, this.zone),
      element('span.hint', 'Drag across a chart to zoom'), element('span.buttons', this.buttons), this.complaint);
  }

  // A refresh leaves alone what is being typed.
  show(axis) {
    const { range, chosen, usual } = this.viewport;
    const isMoved = chosen?.from !== this.chosen?.from || chosen?.to !== this.chosen?.to;
    Object.assign(this, { axis, chosen });
    if (isMoved) this.complain(null);
    for (const [end, input] of Object.entries(this.fields)) {
      const text = axis.reading(range[end]);
      if (isMoved) input.classList.remove('is-typed');
      if (input.classList.contains('is-typed') || (input === document.activeElement && !isMoved && input.value !== '')) continue;
      input.value = text;
      input.style.setProperty('--letters', text.length);
    }
    show(this.zone, axis.zoneAt(range.from));
    this.node.classList.toggle('is-zoomed', chosen !== null);
    ZOOM_ACTIONS.forEach(({ needsUsual }, index) => { this.buttons[index].hidden = Boolean(needsUsual) && !usual; });
  }

  complain(sentence, end) {
    this.complaint.hidden = !sentence;
    show(this.complaint, sentence);
    for (const [name, input] of Object.entries(this.fields)) input.setAttribute('aria-invalid', name === end);
  }

  forgetTyping() {
    for (const input of Object.values(this.fields)) {
      input.classList.remove('is-typed');
      input.value = '';
    }
    this.complain(null);
    this.show(this.axis);
  }

  // An empty field means as far as there is. A time past the other end takes that end along.
  take(end) {
    const { axis, viewport: { whole, range, width } } = this;
    const typed = this.fields[end].value.trim();
    const at = typed === '' ? whole[end] : typedPlace(typed, axis, range[end], whole);
    if (at === null) return this.complain(`"${typed}" is not a time here. Write one as ${axis.reading(range[end])}.`, end);
    if (end === 'from' ? at >= whole.to : at <= whole.from)
      return this.complain(`${typed} is outside the charts, which go from ${axis.moment(whole.from)} to ${axis.moment(whole.to)}.`, end);
    const wanted = { ...range, [end]: at };
    if (wanted.from >= wanted.to) Object.assign(wanted, end === 'from' ? { to: at + width } : { from: at - width });
    this.viewport.zoomTo(Math.max(wanted.from, whole.from), Math.min(wanted.to, whole.to));
    this.forgetTyping();
  }
}
