// Shows what the address names: a view of one JVM, or else of all. docs/status-page.md lists the addresses.

const ROWS_WITHOUT_FILTER = 8;
const INCIDENTS_POLL_SECONDS = 10;
// A view that is whole within this time takes the place of the last one with no "Loading" between them.
const PROMPT_MILLISECONDS = 80;

// What the status has of the JVM of that name. It has `view` and `history` once the status was asked for it.
function jvmIn(status, name) {
  const running = status.targets.find((one) => one.name === name);
  const target = running ?? status.ended_targets.find((one) => one.name === name);
  const row = status.view.entries.findIndex((entry) => entry.name === name);
  const title = status.view.table.rows[row]?.[0].text ?? name;
  return { ...target, name, title, now: status.time, behind: status.view.behind, isListed: row >= 0, isRunning: Boolean(running), hasProcess: !running || isKnown(running.pid) };
}

// Red or amber, so that a tab among many is found.
function colourIcon(state) {
  const colour = { failed: 'd12f3f', died: 'd12f3f', troubled: 'e08a00' }[state] ?? '2f6fdb';
  const icon = document.querySelector('link[rel=icon]');
  if (!icon.href.includes(colour)) icon.href = icon.href.replace(/%23\w{6}/, `%23${colour}`);
}

class Page {
  constructor() {
    const render = () => this.render();
    const amend = (changes) => {
      Object.assign(this.address.parameters, changes);
      amendAddress(changes);
    };
    this.charts = new LiveCharts(amend, render);
    this.evidence = new EvidencePanel((q) => amend({ q }));
    this.incidents = new Remote('incidents', render);
    this.incident = new Remote('incidents', render);
    this.focus = new Focus();
    this.filter = searchField('Filter', '', (q) => {
      amend({ q });
      render();
    });
    this.filter.hidden = true;
    this.rows = element('div.rows');
    part('overview').after(this.filter, this.rows);
    addEventListener('hashchange', () => this.arrive());
    this.arrive();
  }

  arrive() {
    this.address = currentAddress();
    this.filter.value = this.address.parameters.q ?? '';
    const isNew = this.focus.arrive();
    if (isNew && this.status && jvmIn(this.status, this.address.name).isRunning) this.evidence.forgetOld();
    this.scrollsToCharts = isNew || !this.status;
    clearTimeout(this.patience);
    this.patience = setTimeout(() => {
      this.patience = null;
      if (this.isLoading) this.render();
    }, PROMPT_MILLISECONDS);
    this.render();
  }

  // `status` is the answer for `name`, which is empty for the table.
  update(status, name) {
    Object.assign(this, { status, statusName: name });
    this.render();
  }

  // A view is {overview, rows, details, evidence, charts}, with `rowCount` if its rows can be filtered.
  render() {
    if (!this.status) return;
    const { status, address: { name, parameters } } = this;
    const jvm = name !== '' && jvmIn(status, name);
    const view = jvm ? this.targetView(jvm) : this.fleetView();
    Object.assign(this, { isLoading: view.isLoading, drawCharts: null });
    if (view.isLoading && this.patience) return;
    this.showTitle(jvm, view.title);
    show(part('list'), recordNotice(status.view.record));
    this.filter.hidden = !(view.rowCount > ROWS_WITHOUT_FILTER || (isKnown(view.rowCount) && (parameters.q || document.activeElement === this.filter)));
    show(this.rows, view.rows);
    show(part('details'), view.details);
    if (!view.charts) this.charts.hide();
    if (!view.evidence) this.evidence.hide();
    // Keeping the focus in it lays the page out, so what goes has gone by now.
    show(part('overview'), view.overview);
    if (view.evidence) this.evidence.show({ jvm, parameters, ...view.evidence });
    this.drawCharts = view.charts && (() => {
      this.charts.show(jvm, { status, parameters, ...view.charts });
      this.settle(view);
    });
    if (view.charts) this.drawChartsSoon();
    else if (!view.isLoading) this.settle(view);
  }

  // They take their room in the frame that shows the words, so nothing jumps, and answers that come together are drawn
  // once. A tab in the background has no frames, and draws none.
  drawChartsSoon() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.drawCharts?.();
    });
  }

  settle(view) {
    this.focus.settle();
    const { from, to, at } = this.address.parameters;
    if (!this.scrollsToCharts || (view.charts && part('zoom').hidden && !this.charts.record.answer)) return;
    this.scrollsToCharts = false;
    if (view.charts && !view.charts.incident && (from || to || at)) part('zoom').scrollIntoView();
  }

  showTitle(jvm, title) {
    const { entries } = this.status.view;
    const findings = jvm && jvm.isRunning ? jvm.findings.length : 0;
    const alarms = jvm ? [jvm.view?.has_died && jvm.view.exit.title, findings > 0 && counted(findings, 'finding')] : fleetAlarms(this.status);
    document.title = joinKnown([...alarms, jvm.name, title, 'jvmpulse']);
    colourIcon((jvm ? entries.find(({ name }) => name === jvm.name) : entries[0])?.state);
  }

  // Asked again when the status shows a change, and now and then for what is attached later. The route takes a name
  // for that of a service too, and refuses one that it does not know.
  recordedIncidents(jvm) {
    const { status: { time, view: { entries } }, address: { name: target } } = this;
    const changes = jvm ? [jvm.pid, jvm.findings?.map(({ name, severity }) => name + severity)] : entries.map(({ finding }) => finding);
    const { answer, failure } = this.incidents.want(target, { target }, [changes, Math.floor(time / INCIDENTS_POLL_SECONDS)]);
    if (failure?.status === 404) return { answer: { incidents: [], notes: this.status.view.record ? [failure.text] : [] } };
    return { failure, answer: answer && { ...answer, incidents: answer.incidents.filter((one) => !jvm || one.target === target) } };
  }

  fleetView() {
    const { view } = this.status;
    const { parameters } = this.address;
    const overview = [fleetHeading(), fleetTabs(parameters.view)];
    if (parameters.view === 'incidents') return { overview, ...this.listView() };
    return { overview, rows: view.entries.length > 0 ? fleetTable(view, parameters.q ?? '') : noTargets(view), rowCount: view.entries.length };
  }

  listView(jvm) {
    const { answer, failure } = this.recordedIncidents(jvm);
    const rows = answer ? incidentList(answer, this.address) : failure ? failureCard('incidents', failure) : waitingFor('incidents');
    return { title: 'Incidents', rows, rowCount: answer?.incidents.length, isLoading: !answer && !failure };
  }

  targetView(jvm) {
    const { parameters } = this.address;
    const headed = (tab, view) => ({ ...view, overview: [targetHeader(jvm, tab), view.overview] });
    const isIncident = parameters.finding || parameters.incident;
    if (this.statusName !== jvm.name) {
      // What the view will need is asked for beside the status.
      if (isIncident || (jvm.isListed && !parameters.view)) this.recordedIncidents(jvm);
      if (!isIncident && !parameters.view) this.charts.recorded(jvm);
      return headed(isIncident ? 'incidents' : parameters.view ?? 'overview', { overview: waitingFor(jvm.name), isLoading: true });
    }
    if (isIncident) return headed('incidents', this.incidentView(jvm));
    if (parameters.view === 'incidents') return headed('incidents', this.listView(jvm));
    if (Object.hasOwn(EVIDENCE, parameters.view)) {
      const address = (changes) => addressOf(jvm.name, { ...parameters, ...changes });
      return headed(parameters.view, { title: EVIDENCE[parameters.view].title, evidence: { view: parameters.view, address } });
    }
    const view = this.overview(jvm);
    return view.isUnknown ? { overview: unknownTarget(jvm.name) } : headed('overview', view);
  }

  overview(jvm) {
    const charts = () => ({ incidents: this.recordedIncidents(jvm).answer?.incidents ?? [] });
    if (jvm.view) return { overview: targetOverview(jvm), details: targetDetails(jvm), charts: charts() };
    const { answer, failure } = this.charts.recorded(jvm);
    const lastSeen = jvm.last_seen ?? answer?.newest;
    if (isKnown(lastSeen)) return { overview: goneTarget(jvm, lastSeen), charts: charts() };
    return answer || failure ? { isUnknown: true } : { overview: waitingFor(jvm.name), isLoading: true };
  }

  incidentView(jvm) {
    const { parameters } = this.address;
    const list = this.recordedIncidents(jvm);
    if (!list.answer && !list.failure) return { overview: waitingFor('the incident'), isLoading: true };
    const recorded = list.answer?.incidents ?? [];
    const refusal = !list.answer && failureCard('incidents and stacks', list.failure);
    const isById = parameters.incident && !refusal;
    const listed = isById ? recorded.find(({ id }) => id === parameters.incident) : incidentOfFinding(parameters.finding ?? '', recorded, jvm);
    const id = isById ? parameters.incident : listed?.id;
    // A newer dump does not take the place of the one that is being read: only a new kind of attachment asks again.
    const kinds = Object.keys(EVIDENCE).filter((view) => listed?.attachments.some(({ kind }) => kind === view));
    const askForWhole = () => (id ? this.incident.want(id, { id }, kinds) : {});
    const whole = listed ? {} : askForWhole();
    const found = listed ?? whole.answer;
    if (!found && id && !whole.failure) return { overview: waitingFor('the incident'), isLoading: true };
    if (!found) {
      const rest = this.overview(jvm);
      const trouble = whole.failure && whole.failure.status !== 404 && failureCard('the incident', whole.failure);
      return { ...rest, overview: [refusal || trouble || noSuchIncident(parameters), rest.overview] };
    }
    const incident = asItStands(found, jvm);
    const steps = isForbidden(list.failure) ? [] : stepsOf(incident, jvm);
    const wanted = parameters.view ?? firstStepOf(incident, jvm);
    const step = steps.includes(wanted) ? wanted : 'charts';
    const missing = !refusal && Object.hasOwn(EVIDENCE, parameters.view) && step === 'charts' &&
      element('p.footnote', `Nothing was kept for the view "${EVIDENCE[wanted].title}" of this incident.`);
    return {
      title: incident.title,
      overview: [incidentOverview(incident, { steps, step, recorded }), refusal, missing],
      // The attachments may have megabytes, which the charts do not need.
      ...step === 'charts' ? { charts: { incidents: recorded, incident } }
        : { evidence: incidentReading(incident, { jvm, view: step, parameters, whole: askForWhole(), recorded }) },
    };
  }
}

// The poller is the first to hear of a new address, so its request is under way while the page changes.
addEventListener('DOMContentLoaded', () => new Poller().follow(window.page = new Page()));
