// Chooses a target and keeps the page current: from api/v1/status, or from the data at the end of a report.

const POLL_MILLISECONDS = 2000;
const TIMEOUT_MILLISECONDS = 4000;
const TARGETS_WITHOUT_FILTER = 8;

// Those with findings come first, and those that have ended last.
function listedTargets(status) {
  const hasFindings = (target) => target.findings.length > 0;
  return [...status.targets.filter(hasFindings), ...status.targets.filter((target) => !hasFindings(target)), ...status.ended_targets];
}

class Page {
  constructor() {
    this.charts = new ChartGrid(byId('charts'));
    this.charts.draw(null);
    byId('filter').addEventListener('input', () => this.showList());
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.status && this.show(this.status));
  }

  // The target in the address; else the one already shown, so that a new finding elsewhere does not turn the page.
  choose(status) {
    const targets = listedTargets(status);
    const linked = targets.find(({ name }) => `#${encodeURIComponent(name)}` === location.hash);
    return linked ?? targets.find(({ name }) => name === this.chosen?.name) ?? targets[0];
  }

  show(status) {
    this.status = status;
    this.chosen = this.choose(status);
    const findings = this.chosen?.findings?.length;
    document.title = joinKnown([findings > 0 && counted(findings, 'finding'), this.chosen?.name, 'jvmpulse']);
    this.showList();
    show(byId('overview'), this.chosen ? overview(this.chosen) : noTargets());
    show(byId('details'), this.chosen ? details(this.chosen, status) : []);
    this.charts.draw(this.chosen, status);
  }

  showList() {
    const targets = listedTargets(this.status);
    const filter = byId('filter');
    byId('targets').hidden = targets.length < 2;
    filter.hidden = targets.length <= TARGETS_WITHOUT_FILTER && filter.value === '';
    const matching = targets.filter(({ name }) => name.toLowerCase().includes(filter.value.trim().toLowerCase()));
    show(byId('target-list'), matching.map((target) => targetLink(target, target === this.chosen)));
  }
}

class Poller {
  constructor(page) {
    this.page = page;
    this.round = 0;
    addEventListener('hashchange', () => this.poll());
    document.addEventListener('visibilitychange', () => this.poll());
  }

  // A tab in the background asks for nothing once it has something to show. A newer round overtakes an older one.
  async poll() {
    const round = ++this.round;
    if (document.hidden && this.page.status) return;
    const answer = await this.fetchChosen().then((status) => ({ status }), (error) => ({ error }));
    if (round !== this.round) return;
    setTimeout(() => round === this.round && this.poll(), POLL_MILLISECONDS);
    if (answer.error) return this.showSilence(answer.error);
    this.showFreshness(answer.status);
    show(byId('links'),
      element('a', { href: `.${answer.status.metrics_path}` }, 'Metrics'), element('a', { href: 'api/v1/status' }, 'Status as JSON'));
    this.page.show(answer.status);
  }

  // Only one target comes with its history, and which one is wanted may be known only from the answer.
  async fetchChosen(name = this.page.status && this.page.choose(this.page.status)?.name) {
    // Without the page's own user name and password, which fetch refuses to have in an address.
    const address = new URL(`api/v1/status?target=${encodeURIComponent(name ?? '')}`, location.origin + location.pathname);
    const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    const status = await response.json();
    const chosen = this.page.choose(status);
    return !chosen || chosen.history || chosen.name === name ? status : this.fetchChosen(chosen.name);
  }

  showFreshness({ version, time, machine, age_seconds: age, interval_seconds: interval }) {
    const isStalled = age > 3 * interval + 2;
    showNotice(isStalled && 'jvmpulse answers, but has stopped sampling.',
      `The figures below are ${formatRoughDuration(age)} old. A read may be hanging; see its log.`);
    show(byId('freshness'), element(isStalled ? 'span.off' : 'span.on', formatTimeOfDay(time)));
    show(byId('machine'), joinKnown([
      version,
      isKnown(machine.utilization_ratio) && `machine ${formatPercent(machine.utilization_ratio)} busy on ${counted(machine.cpus, 'CPU')}`,
      machine.steal_ratio >= 0.0005 && `${formatPercent(machine.steal_ratio)} stolen`,
    ]));
  }

  showSilence(error) {
    const cause = { TimeoutError: 'timed out', TypeError: 'no connection' }[error.name] ?? error.message;
    const since = this.page.status ? `The figures below are from ${formatTimeOfDay(this.page.status.time)}. ` : '';
    showNotice(`jvmpulse is not answering (${cause}).`, `${since}This page keeps trying.`);
    show(byId('freshness'), element('span.off', 'offline'));
  }
}

function showNotice(headline, text) {
  byId('notice').hidden = !headline;
  document.body.classList.toggle('stale', Boolean(headline));
  show(byId('notice'), headline && [element('b', headline), ` ${text}`]);
}

addEventListener('DOMContentLoaded', () => {
  const page = new Page();
  const logs = [...document.querySelectorAll('script[type="application/json"]')].map((node) => JSON.parse(node.textContent));
  if (logs.length === 0) return new Poller(page).poll();

  const showReport = () => page.show({ targets: logs, ended_targets: [] });
  document.body.classList.add('report');
  show(byId('machine'), 'GC log report');
  addEventListener('hashchange', showReport);
  showReport();
});
