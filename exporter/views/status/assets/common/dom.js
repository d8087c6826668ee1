// Nodes are only ever made here, and a string only ever becomes a text node, so outside text stays text.

const part = (name) => document.querySelector(`.${name}`);

// element('p.note', {title: 'a'}, 'text', child). The attributes are optional; null and false children are left out.
function element(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(' ');
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => (child ?? false) !== false));
  return node;
}

// A button with what it does. It is made once and kept, since show() would keep an older one in its place.
function actionButton(text, act) {
  const button = element('button.action', text);
  button.addEventListener('click', act);
  return button;
}

// The same goes for a search field, which reports what is typed into it.
function searchField(label, text, onInput) {
  const field = element('input.filter', { type: 'search', placeholder: label, 'aria-label': label, value: text });
  field.addEventListener('input', () => onInput(field.value));
  return field;
}

// Gives `parent` these children by changing only what differs, so that a selection or the focus outlasts a refresh.
// Where the focused element has a data-key, the focus follows that key to wherever it moves.
function show(parent, ...children) {
  const key = parent.contains(document.activeElement) ? document.activeElement.dataset.key : undefined;
  patchChildren(parent, element('div', ...children));
  if (key !== undefined && document.activeElement.dataset.key !== key) focusKey(key, { preventScroll: true });
}

// Returns whether an element in sight has that key.
function focusKey(key, options) {
  const node = [...document.querySelectorAll('[data-key]')].find((one) => one.dataset.key === key && one.checkVisibility());
  node?.focus(options);
  return node !== undefined;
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
