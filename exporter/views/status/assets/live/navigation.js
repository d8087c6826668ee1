// Links between the views, and where the keyboard goes on after one was followed.

// `key` keeps the focus on it through a refresh, and brings it back there after Back.
const viewLink = (key, href, text, isCurrent = false) =>
  element('a', { href, 'data-key': `?${key}`, ...isCurrent && { 'aria-current': 'page' } }, text);

const linkRow = (className, label, ...links) => element(`nav.${className}`, { 'aria-label': label }, links);

const backLink = () => element('a.back', { href: '#', 'data-key': '?back' }, '← All JVMs');

// `parameters` are those of api/v1/report.
const reportLink = (parameters, text) =>
  element('a.download', { href: apiAddress('report', parameters), download: '', 'data-key': '?report' }, text);

// Each entry of the browser's history remembers the link by which it was left.
class Focus {
  constructor() {
    history.scrollRestoration = 'manual';
    document.addEventListener('click', ({ target }) => {
      const link = target.closest('a[href^="#"]');
      if (link) history.replaceState({ key: link.dataset.key, scroll: scrollY }, '');
    });
  }

  // Call when the address has changed. Returns whether this entry is new, as against one reached by Back or Forward.
  arrive() {
    const isNew = history.state === null;
    const { key, scroll = 0 } = history.state ?? {};
    // A tab or a step stays where it is, and keeps the focus.
    const followed = isNew && document.activeElement.closest('nav') ? document.activeElement.dataset.key : undefined;
    this.due = { key: key ?? followed, scroll: followed ? scrollY : scroll };
    if (isNew) history.replaceState({}, '');
    return isNew;
  }

  // Call once the view is whole.
  settle() {
    if (!this.due) return;
    const { key, scroll } = this.due;
    this.due = null;
    const isFound = key !== undefined && focusKey(key, { preventScroll: true });
    if (!isFound) focusKey('?heading', { preventScroll: true });
    scrollTo(0, isFound ? scroll : 0);
    if (isFound) document.activeElement.scrollIntoView({ block: 'nearest' });
  }
}
