// Nodes are only ever made here, and a string only ever becomes a text node, so outside text stays text.

const byId = (id) => document.getElementById(id);

// element('p.note', {title: 'a'}, 'text', child). The attributes are optional; null and false children are left out.
function element(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(' ');
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => (child ?? false) !== false));
  return node;
}

// Gives `parent` these children by changing only what differs, so that a selection or the focus outlasts a refresh.
function show(parent, ...children) {
  patchChildren(parent, element('div', ...children));
}

function patchChildren(shown, wanted) {
  const wantedChildren = [...wanted.childNodes];
  while (shown.childNodes.length > wantedChildren.length) shown.lastChild.remove();
  wantedChildren.forEach((child, index) => {
    const old = shown.childNodes[index];
    if (!old) shown.append(child);
    else if (old.cloneNode().isEqualNode(child.cloneNode())) patchChildren(old, child);
    else old.replaceWith(child);
  });
}

// A bar that is `ratio` full.
function meter(ratio, colour = 'app') {
  const width = Math.min(ratio ?? 0, 1) * 100;
  return element('span.meter', element('span', { style: `width: ${width}%; background: var(--${colour})` }));
}

// Sets the command-line flags in a remedy apart, so that they are easy to spot and to copy.
function withFlags(text) {
  const pieces = text.split(/((?<=^|[\s(])(?:-X|--)[A-Za-z]\S*[^\s.,;:)])/);
  return pieces.map((piece, index) => (index % 2 === 1 ? element('code', piece) : piece));
}
