// A profile as a flame graph, callers above what they call. d3-hierarchy lays it out. Only the rows in sight and the
// frames wider than a pixel are drawn, so its size does not matter.

const FLAME_ROW_PIXELS = 20;
const FLAME_LEAST_LABEL_PIXELS = 28;

// "com.shop.Orders.find" gives "Orders.find".
const withoutPackage = (name) => (name.startsWith('[') ? name : name.split('.').slice(-2).join('.'));

function flameTree({ names, nodes }) {
  const children = new Array(nodes.parent.length);
  nodes.parent.forEach((parent, index) => index > 0 && (children[parent] ??= []).push(index));
  const root = d3.hierarchy(0, (index) => children[index]).sum((index) => nodes.self_seconds[index]);
  root.eachBefore((node) => {
    node.number = nodes.name[node.data];
    node.name = names[node.number];
    node.children?.sort((one, other) => other.value - one.value);
  });
  return d3.partition()(root);
}

class FlameGraph {
  // `profile` is the answer of api/v1/profile. The method of a finding's `subject` is searched for, if it is there.
  constructor(profile, { subject, search, onSearch } = {}) {
    this.profile = profile;
    this.root = flameTree(profile);
    this.matching = [];
    const method = subject?.replace(/:\d+$/, '');
    this.search = searchField('Search methods', search ?? (profile.names.includes(method) ? method : ''), (text) => {
      this.find(text);
      onSearch?.(text);
    });
    this.found = element('span.flame-found', { role: 'status' });
    this.reset = actionButton('Zoom out', () => this.zoomTo(this.root));
    this.canvas = element('canvas');
    this.rows = element('div', this.canvas);
    this.plot = element('div.flame-plot', { tabindex: 0, role: 'application', 'aria-label': 'Flame graph' }, this.rows);
    this.caption = element('p.flame-caption', { role: 'status' });
    this.node = element('section.card.flame',
      profile.notes.map((note) => element('p.detail', withFlags(note))),
      this.root.value > 0 && [
        element('div.controls', this.search, this.reset, this.found), this.caption, this.plot,
        element('p.detail', element('span.flame-key'), "The application's own code. Click a frame to zoom. ",
          'Keys: arrows move, Enter zooms, Escape zooms out, n goes to the next match.')],
      this.root.value === 0 && element('p', 'No thread was seen to run in this time.'));
    this.listen();
    this.zoomTo(this.root);
    if (this.search.value !== '') this.find(this.search.value);
  }

  // Without this, the window would keep it in memory.
  destroy() {
    this.listening.abort();
    this.observer.disconnect();
  }

  listen() {
    const pointed = ({ offsetX, offsetY }) => this.frameAt(offsetX, offsetY);
    this.canvas.addEventListener('click', (event) => pointed(event) && this.zoomTo(pointed(event)));
    this.canvas.addEventListener('mousemove', (event) => this.describe(pointed(event) ?? this.chosen));
    this.canvas.addEventListener('mouseleave', () => this.describe(this.chosen));
    this.plot.addEventListener('keydown', (event) => this.press(event));
    this.search.addEventListener('keydown', ({ key }) => key === 'Enter' && this.zoomToNextMatch());
    for (const name of ['scroll', 'focus', 'blur']) this.plot.addEventListener(name, () => this.draw());
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.observer.observe(this.plot);
    const { signal } = this.listening = new AbortController();
    this.scheme = matchMedia('(prefers-color-scheme: dark)');
    this.scheme.addEventListener('change', () => this.draw(), { signal });
    for (const name of ['beforeprint', 'afterprint']) addEventListener(name, () => this.draw(), { signal });
  }

  // Once it has a size, it scrolls to what was searched for, which may lie under a hundred frames of a framework.
  fit() {
    const { clientWidth, clientHeight } = this.plot;
    const isFirst = !this.hasSize;
    this.hasSize ||= clientHeight > 0;
    if (isFirst && this.hasSize && this.matches?.length > 0) this.choose(this.matches[0]);
    else if (`${clientWidth} ${clientHeight}` !== this.drawnSize) this.draw();
  }

  press(event) {
    const { chosen } = this;
    const beside = (step) => chosen.parent?.children[chosen.parent.children.indexOf(chosen) + step];
    const action = {
      ArrowUp: () => this.choose(chosen.parent),
      ArrowDown: () => this.choose(chosen.children?.[0]),
      ArrowLeft: () => this.choose(beside(-1)),
      ArrowRight: () => this.choose(beside(1)),
      Enter: () => this.zoomTo(chosen),
      Escape: () => this.zoomTo(this.root, chosen),
      n: () => this.zoomToNextMatch(),
    }[event.key];
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  zoomTo(node, chosen = node) {
    this.zoomed = node;
    this.rows.style.height = `${(node.depth + node.height + 1) * FLAME_ROW_PIXELS}px`;
    this.choose(chosen);
  }

  choose(node) {
    if (!node) return;
    if (node.x1 <= this.zoomed.x0 || node.x0 >= this.zoomed.x1) return node !== this.zoomed && this.zoomTo(node);
    this.chosen = node;
    const top = node.depth * FLAME_ROW_PIXELS;
    const { scrollTop, clientHeight } = this.plot;
    if (top < scrollTop || top + FLAME_ROW_PIXELS > scrollTop + clientHeight) this.plot.scrollTop = top - clientHeight / 2;
    this.describe(node);
    this.draw();
  }

  describe({ name, value, data }) {
    const self = this.profile.nodes.self_seconds[data];
    show(this.caption, element('b', name),
      ` ${formatDuration(value)}, ${formatPercent(value / this.root.value)} of all${self > 0 ? `; ${formatDuration(self)} by itself` : ''}`);
  }

  // A match under another, as in recursion, counts once.
  find(text) {
    const wanted = text.trim().toLowerCase();
    this.matching = this.profile.names.map((name, number) => number > 0 && wanted !== '' && name.toLowerCase().includes(wanted));
    this.matches = [];
    for (const open = [this.root]; wanted !== '' && open.length > 0;) {
      const node = open.pop();
      if (this.matching[node.number]) this.matches.push(node);
      else node.children?.forEach((child) => open.push(child));
    }
    this.matches.sort((one, other) => other.value - one.value);
    const share = this.matches.reduce((sum, { value }) => sum + value, 0) / this.root.value;
    show(this.found, wanted !== '' && (this.matches.length > 0 ? `${formatPercent(share)} of all, in ${counted(this.matches.length, 'place')}` : 'No match'));
    this.draw();
  }

  zoomToNextMatch() {
    if (this.matches?.length > 0) this.zoomTo(this.matches[(this.matches.indexOf(this.zoomed) + 1) % this.matches.length]);
  }

  frameAt(x, y) {
    const depth = Math.floor((y + this.plot.scrollTop) / FLAME_ROW_PIXELS);
    return this.drawn.find(({ node, left, width }) => node.depth === depth && x >= left && x < left + width)?.node;
  }

  // Those in sight, each with its left edge and its width in pixels.
  visibleFrames() {
    const { scrollTop, clientWidth, clientHeight } = this.plot;
    const { x0, x1 } = this.zoomed;
    const pixelOf = (x) => (Math.min(Math.max(x, x0), x1) - x0) / (x1 - x0) * clientWidth;
    const frames = [];
    for (const open = [this.root]; open.length > 0;) {
      const node = open.pop();
      const left = pixelOf(node.x0);
      const width = pixelOf(node.x1) - left;
      const top = node.depth * FLAME_ROW_PIXELS - scrollTop;
      if (!(width >= 1) || top > clientHeight) continue;
      if (top > -FLAME_ROW_PIXELS) frames.push({ node, left, width, top });
      node.children?.forEach((child) => open.push(child));
    }
    return frames;
  }

  draw() {
    const { clientWidth, clientHeight } = this.plot;
    this.drawnSize = `${clientWidth} ${clientHeight}`;
    Object.assign(this.canvas, { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio });
    Object.assign(this.canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    const style = getComputedStyle(this.plot);
    const colours = Object.fromEntries(['own', 'other', 'group', 'match', 'text'].map((name) => [name, style.getPropertyValue(`--flame-${name}`)]));
    const kindOf = ({ number, name, depth }) => {
      if (this.matching[number]) return 'match';
      if (depth === 0 || name.startsWith('[')) return 'group';
      return this.profile.own[number] ? 'own' : 'other';
    };
    const pen = this.canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: '12px system-ui, sans-serif', textBaseline: 'middle', strokeStyle: colours.text, lineWidth: 2 });
    this.drawn = this.visibleFrames();
    for (const { node, left, width, top } of this.drawn) {
      pen.fillStyle = colours[kindOf(node)];
      pen.fillRect(left, top, Math.max(width - 1, 0.7), FLAME_ROW_PIXELS - 1);
      if (node === this.chosen && document.activeElement === this.plot) pen.strokeRect(left + 1, top + 1, width - 3, FLAME_ROW_PIXELS - 3);
      if (width < FLAME_LEAST_LABEL_PIXELS) continue;
      pen.save();
      pen.beginPath();
      pen.rect(left, top, width - 4, FLAME_ROW_PIXELS);
      pen.clip();
      pen.fillStyle = colours.text;
      pen.fillText(pen.measureText(node.name).width < width - 8 ? node.name : withoutPackage(node.name), left + 4, top + FLAME_ROW_PIXELS / 2);
      pen.restore();
    }
  }
}
