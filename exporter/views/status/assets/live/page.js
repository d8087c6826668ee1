// Shows what the address names: one JVM, or else the table of all.

const TARGETS_WITHOUT_FILTER = 8;

class Page {
  constructor() {
    this.charts = new ChartGrid(TARGET_CHARTS);
    this.stacks = new StacksPanel();
    part('filter').addEventListener('input', () => this.showTable());
  }

  // `status` is the answer for `name`, which is empty for the table.
  show(status, name) {
    const previous = this.name;
    Object.assign(this, { status, name });
    const target = [...status.targets, ...status.ended_targets].find((one) => one.name === name && one.view);
    const findings = (target ? [target] : status.targets).flatMap((one) => one.findings ?? []).length;
    document.title = joinKnown([findings > 0 && counted(findings, 'finding'), name, 'jvmpulse']);
    this.showTable();
    show(part('overview'), target ? targetOverview(target) : name !== '' && unknownTarget(name, status));
    show(part('details'), target && targetDetails(target));
    this.stacks.show(name, status.targets.includes(target) && isKnown(target.pid));
    this.charts.show(target, target?.history && targetScene(target, status));
    if (previous !== undefined && previous !== name) this.moveFocus(previous);
  }

  // The link that was followed has gone, so the keyboard goes on from the heading, or from that link when it is back.
  moveFocus(previous) {
    scrollTo(0, 0);
    if (this.name === '') focusKey(previous);
    else document.querySelector('h1').focus();
  }

  showTable() {
    const { table, entries } = this.status.view;
    const filter = part('filter');
    filter.hidden = this.name !== '' || (entries.length <= TARGETS_WITHOUT_FILTER && filter.value === '');
    if (this.name !== '') return show(part('list'));
    if (entries.length === 0) return show(part('list'), noTargets());
    const wanted = filter.value.trim();
    const matches = (_, row) => `${entries[row].name} ${table.rows[row][0].text}`.toLowerCase().includes(wanted.toLowerCase());
    const rows = withLinks(table, entries.map(({ name }) => name)).rows.map(([link, state, ...rest], row) =>
      [link, { ...state, text: element(`span.state.${entries[row].state}`, state.text) }, ...rest]);
    show(part('list'), tableCard({ ...table, rows: rows.filter(matches) }) || element('p.empty', `No JVM's name contains "${wanted}".`));
  }
}

addEventListener('DOMContentLoaded', () => new Poller(window.page = new Page()).poll());
