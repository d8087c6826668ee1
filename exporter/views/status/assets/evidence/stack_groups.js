// A thread dump as its groups of threads with one stack. A group's frames are made when it is opened.

const GROUPS_AT_FIRST = 20;
const GROUPS_OPEN_AT_FIRST = 2;

function frameText({ class: type, method, file, line, native }) {
  const place = file && joinKnown([file, line], ':');
  return `${type}.${method}(${native ? 'Native Method' : place || 'Unknown Source'})`;
}

// As a finding's subject names a line: "shop.Orders.total:88".
const framePlace = ({ class: type, method, line }) => joinKnown([`${type}.${method}`, line], ':');

class StackGroups {
  // `dump` is the answer of api/v1/threads. The groups that a finding's `subject` names come first, and open.
  constructor(dump, { subject, search = '', onSearch } = {}) {
    Object.assign(this, { dump, subject });
    this.named = new Set(subject ? this.groupsOf(subject) : []);
    this.groups = [...this.named, ...dump.groups.filter((group) => !this.named.has(group))];
    this.search = searchField('Search threads and frames', search, (text) => {
      this.filter();
      onSearch?.(text);
    });
    this.found = element('span.detail', { role: 'status' });
    this.list = element('div');
    this.more = actionButton('', () => this.showMore(10 * GROUPS_AT_FIRST).firstChild.focus());
    const names = new Map(dump.threads.map(({ id, name }) => [id, name]));
    this.node = element('section.card.groups',
      dump.deadlocks.map((cycle) => element('p.deadlock',
        `Deadlock: these threads wait for each other: ${cycle.map((id) => names.get(id) || `#${id}`).join(', ')}.`)),
      dump.notes.map((note) => element('p.detail', withFlags(note))),
      element('div.controls', this.search, this.found), this.list, this.more);
    this.filter();
  }

  groupsOf(subject) {
    const { groups, threads } = this.dump;
    const withPeer = new Set(threads.filter(({ peer }) => peer === subject).map(({ group }) => group));
    const isThere = (frame) => subject.startsWith(frame.class) && framePlace(frame) === subject;
    return groups.filter(({ pool, place, frames }, index) => [pool, place].includes(subject) || withPeer.has(index) || frames?.some(isThere));
  }

  // Made at the first search.
  textOf(group) {
    if (!this.texts) {
      const words = this.dump.groups.map(({ title, details, frames }) => [title, ...details, ...(frames ?? []).map(frameText)]);
      for (const { group: index, name } of this.dump.threads) words[index].push(name);
      this.texts = new Map(words.map((lines, index) => [this.dump.groups[index], lines.join('\n').toLowerCase()]));
    }
    return this.texts.get(group);
  }

  filter() {
    const wanted = this.search.value.trim().toLowerCase();
    this.matches = wanted === '' ? this.groups : this.groups.filter((group) => this.textOf(group).includes(wanted));
    const threads = this.matches.reduce((sum, { count }) => sum + count, 0);
    show(this.found, `${counted(threads, 'thread')} in ${counted(this.matches.length, 'group')}`);
    this.list.replaceChildren();
    this.showMore(GROUPS_AT_FIRST);
  }

  entry(group, isOpen) {
    const { title, details, frames } = group;
    const line = (frame) => element(frame.own ? 'li.own' : 'li',
      framePlace(frame) === this.subject ? element('mark', breakable(frameText(frame))) : breakable(frameText(frame)));
    const entry = element(this.named.has(group) ? 'details.group.named' : 'details.group', element('summary', breakable(title)));
    const fill = () => entry.append(...details.map((detail) => element('p.detail', detail)), element('ol.frames', (frames ?? []).map(line)));
    entry.open = isOpen;
    if (isOpen) fill();
    else entry.addEventListener('toggle', fill, { once: true });
    return entry;
  }

  // Returns the first that it added.
  showMore(count) {
    const shown = this.list.childElementCount;
    const entries = this.matches.slice(shown, shown + count).map((group, index) =>
      this.entry(group, this.matches.length === 1 || (this.named.has(group) && shown + index < GROUPS_OPEN_AT_FIRST)));
    this.list.append(...entries);
    const left = this.matches.length - this.list.childElementCount;
    Object.assign(this.more, { hidden: left === 0, textContent: `Show more (${left} left)` });
    return entries[0];
  }
}
