// Keeps the page current from api/v1/status, and says when it cannot.

const POLL_MILLISECONDS = 2000;
const HIDDEN_POLL_MILLISECONDS = 30000;
const TIMEOUT_MILLISECONDS = 4000;

class SignInNeeded extends Error {}

// With an empty target, every JVM comes as a summary.
async function fetchStatus(name) {
  const response = await fetch(`${apiAddress('status', {})}target=${encodeURIComponent(name)}`,
    { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS), redirect: 'manual' });
  if (response.type === 'opaqueredirect' || [401, 403, 407].includes(response.status)) throw new SignInNeeded();
  if (!response.ok) throw new Error(`status ${response.status}`);
  if (!response.headers.get('Content-Type')?.includes('json')) throw new SignInNeeded();
  return response.json();
}

function showNotice(headline, text) {
  part('notice').hidden = !headline;
  document.body.classList.toggle('stale', Boolean(headline));
  show(part('notice'), headline && [element('b', headline), ` ${text}`]);
}

class Poller {
  constructor() {
    this.round = 0;
    addEventListener('hashchange', () => addressedName() !== this.name && this.poll());
    document.addEventListener('visibilitychange', () => this.poll());
  }

  follow(page) {
    this.page = page;
    this.poll();
  }

  // A tab in the background asks seldom, to keep its title true. A newer round overtakes an older one.
  async poll() {
    const round = ++this.round;
    const name = this.name = addressedName();
    const { status, error } = await fetchStatus(name).then((answer) => ({ status: answer }), (cause) => ({ error: cause }));
    if (round !== this.round) return;
    setTimeout(() => round === this.round && this.poll(), document.hidden ? HIDDEN_POLL_MILLISECONDS : POLL_MILLISECONDS);
    if (error) return this.showSilence(error);
    // A table of one JVM, as beside a sidecar, would only cost a click.
    if (!this.page.status && !location.href.includes('#') && status.view.entries.length === 1) {
      return location.replace(addressOf(status.view.entries[0].name));
    }
    // Go's templates, in which alerts write their links, put a plus for a space.
    const isListed = (wanted) => status.view.entries.some((entry) => entry.name === wanted);
    if (!isListed(name) && isListed(name.replaceAll('+', ' '))) {
      return location.replace(addressOf(name.replaceAll('+', ' '), currentAddress().parameters));
    }
    this.showFreshness(status);
    this.page.update(status, name);
  }

  showFreshness({ view, time, metrics_path: metricsPath, age_seconds: age, interval_seconds: interval }) {
    const isStalled = age > 3 * interval + 2;
    showNotice(isStalled && 'jvmpulse answers, but has stopped sampling.',
      `The figures below are from ${formatMoment(time)}. A read may be hanging; see its log.`);
    show(part('freshness'), element(isStalled ? 'span.off' : 'span.on', formatMoment(time)));
    show(part('machine'), view.machine);
    show(part('links'), element('a', { href: `.${metricsPath}` }, 'Metrics'), element('a', { href: 'api/v1/status' }, 'Status as JSON'));
  }

  showSilence(error) {
    const { status } = this.page;
    const since = status ? `The figures below are from ${formatMoment(status.time)}. ` : '';
    const cause = { TimeoutError: 'timed out', TypeError: 'no connection' }[error.name] ?? error.message;
    if (error instanceof SignInNeeded) showNotice('Something in front of jvmpulse asks you to sign in.', `${since}Reload this page to do so.`);
    else showNotice(navigator.onLine ? `jvmpulse is not answering (${cause}).` : 'This device is offline.', `${since}This page keeps trying.`);
    show(part('freshness'), element('span.off', 'offline'));
  }
}
