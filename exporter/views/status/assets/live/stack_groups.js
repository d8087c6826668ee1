// A thread dump as its groups of threads with one stack. A group's frames are made when it is opened.

const GROUPS_AT_FIRST = 20;

function frameText({ class: type, method, file, line, native }) {
  const place = file && joinKnown([file, line], ':');
  return `${type}.${method}(${native ? 'Native Method' : place || 'Unknown Source'})`;
}

function groupEntry({ title, details, frames }, isOpen) {
  const entry = element('details.group', element('summary', title));
  entry.addEventListener('toggle', () => entry.append(...details.map((detail) => element('p.detail', detail)),
    element('ol.frames', (frames ?? []).map((frame) => element(frame.own ? 'li.own' : 'li', frameText(frame))))), { once: true });
  entry.open = isOpen;
  return entry;
}

class StackGroups {
  // `dump` is the answer of api/v1/threads.
  constructor(dump) {
    this.groups = dump.groups;
    const words = dump.groups.map(({ title, frames }) => [title, ...(frames ?? []).map(frameText)]);
    for (const { group, name } of dump.threads) words[group].push(name);
    this.texts = words.map((lines) => lines.join('\n').toLowerCase());
    this.search = element('input.filter', { type: 'search', placeholder: 'Search threads and frames', 'aria-label': 'Search threads and frames' });
    this.found = element('span.detail', { role: 'status' });
    this.list = element('div');
    this.more = element('button.action');
    const nameOf = (id) => dump.threads.find((thread) => thread.id === id)?.name || `#${id}`;
    this.node = element('div.groups',
      dump.deadlocks.map((cycle) => element('p.deadlock', `Deadlock: these threads wait for each other: ${cycle.map(nameOf).join(', ')}.`)),
      dump.notes.map((note) => element('p.detail', withFlags(note))),
      element('div.controls', this.search, this.found), this.list, this.more);
    this.search.addEventListener('input', () => this.filter());
    this.more.addEventListener('click', () => this.showMore(10 * GROUPS_AT_FIRST).firstChild.focus());
    this.filter();
  }

  filter() {
    const wanted = this.search.value.trim().toLowerCase();
    this.matches = this.groups.filter((_, index) => this.texts[index].includes(wanted));
    const threads = this.matches.reduce((sum, { count }) => sum + count, 0);
    show(this.found, `${counted(threads, 'thread')} in ${counted(this.matches.length, 'group')}`);
    this.list.replaceChildren();
    this.showMore(GROUPS_AT_FIRST);
  }

  // Returns the first that it added.
  showMore(count) {
    const shown = this.list.childElementCount;
    const entries = this.matches.slice(shown, shown + count).map((group) => groupEntry(group, this.matches.length === 1));
    this.list.append(...entries);
    const left = this.matches.length - this.list.childElementCount;
    Object.assign(this.more, { hidden: left === 0, textContent: `Show more (${left} left)` });
    return entries[0];
  }
}
