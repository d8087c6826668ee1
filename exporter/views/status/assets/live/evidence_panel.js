// Shows stacks, a flame graph or the memory: as the record has kept them, or taken now. Taking costs work, so it is
// done once for each visit of the view, and never by a refresh.

const USUAL_PROFILE_SECONDS = '5';
const FRESH_MILLISECONDS = 30000;

// For each view: what to ask its route for an address, what to say meanwhile, and the choices that the address has.
const READINGS = {
  threads: { what: 'stacks', again: 'Take again', parameters: () => ({}), meanwhile: () => 'Reading the stacks…', choices: [] },
  profile: {
    what: 'a profile',
    again: 'Take again',
    parameters: ({ kind = 'cpu', seconds = USUAL_PROFILE_SECONDS }) => ({ kind, seconds }),
    meanwhile: ({ seconds }) => `Sampling for ${seconds} s…`,
    choices: [['kind', 'Kind of profile', { cpu: 'CPU', wall: 'Wall' }],
      ['seconds', 'Length', { 2: '2 s', 5: '5 s', 10: '10 s', 30: '30 s', 60: '60 s' }]],
  },
  memory: {
    what: 'the memory',
    again: 'Trace now',
    parameters: ({ seconds = '' }) => ({ seconds, latest: seconds === '' ? 1 : '' }),
    meanwhile: ({ seconds, latest }) => (seconds ? `Tracing the heap twice, ${seconds} s apart…` : latest ? 'Loading…' : 'Tracing the heap…'),
    choices: [['seconds', 'What to compare', { 30: 'Growth in 30 s', 120: 'in 2 min' }]],
  },
};

class EvidencePanel {
  // `onSearch` is told what is typed into the search field of the view.
  constructor(onSearch) {
    Object.assign(this, { onSearch, readings: new Map() });
    this.choices = element('div.choices');
    this.again = actionButton('', () => this.take({ latest: '' }));
    this.state = element('p.stacks-state', { role: 'status' });
    this.failure = element('div');
    this.result = element('div');
    part('stacks').append(element('div.controls.screen-only', this.choices, this.again), this.state, this.failure, this.result);
    this.hide();
  }

  hide() {
    part('stacks').hidden = true;
    this.wanted = null;
    this.draw(null);
  }

  // So that a link takes a new one, while Back finds what it left.
  forgetOld() {
    for (const [view, { takenAt, request, failure }] of this.readings) {
      if (!request && (failure || performance.now() - takenAt > FRESH_MILLISECONDS)) this.readings.delete(view);
    }
  }

  // `address` makes that of this view with other parameters. `times` are the links to what else there is of its kind.
  // With `kept`, which is {id, answer, failure}, nothing is taken.
  show(wanted) {
    const { jvm, view, parameters, kept } = this.wanted = wanted;
    if (jvm.name !== this.name) this.forgetAll(jvm.name);
    part('stacks').hidden = false;
    const question = JSON.stringify(READINGS[view].parameters(parameters));
    if (!kept && jvm.isRunning && this.readings.get(view)?.question !== question) this.take();
    else this.render();
  }

  forgetAll(name) {
    for (const { request } of this.readings.values()) request?.abort();
    this.readings.clear();
    this.name = name;
  }

  // What was taken before stays in sight meanwhile, if it answers the same question.
  async take(changes = {}) {
    const { view, parameters: addressed } = this.wanted;
    const parameters = READINGS[view].parameters(addressed);
    const before = this.readings.get(view);
    before?.request?.abort();
    const question = JSON.stringify(parameters);
    const asked = { ...parameters, ...changes };
    const reading = { question, asked, request: new AbortController(), answer: before?.question === question ? before.answer : null };
    this.readings.set(view, reading);
    this.render();
    const outcome = await askApi(view, { target: this.name, ...asked }, reading.request.signal);
    Object.assign(reading, outcome, { request: null, takenAt: performance.now() });
    if (this.readings.get(view) !== reading || this.wanted?.view !== view) return;
    if (asked.latest && reading.answer?.heap_reason === 'first_sample' && !this.wanted.kept) this.take({ latest: '' });
    else this.render();
  }

  render() {
    const { jvm, view, parameters, kept, address, times } = this.wanted;
    const { what, again, meanwhile, choices } = READINGS[view];
    const { answer, failure, request, asked } = kept ?? this.readings.get(view) ?? {};
    const canTake = !kept && jvm.isRunning && !isForbidden(failure);
    const chosen = READINGS[view].parameters(parameters);
    const choice = ([name, label, options]) => linkRow('segments', label, Object.entries(options).map(([value, text]) =>
      viewLink(`${name} ${value}`, address({ [name]: value }), text, chosen[name] === value)));
    show(this.choices, times, canTake && choices.map(choice));
    this.again.hidden = !canTake;
    show(this.again, again);
    this.state.classList.toggle('waiting', Boolean(request));
    show(this.state, request ? meanwhile(asked) : answer?.title ?? (kept && !failure && 'Loading…'));
    show(this.failure, failure && failureCard(what, failure),
      !kept && !jvm.isRunning && !answer && !failure && !request && verdictCard('ended', 'It is not running',
        linkRow('steps', 'Its end', viewLink('kept', addressOf(jvm.name, { finding: 'exit', view }), 'What was kept before its end'))));
    this.draw(answer);
  }

  draw(answer) {
    const { view, subject, kept, parameters: { q: search } = {} } = this.wanted ?? {};
    const source = answer && (kept?.id ?? answer);
    if (source === this.source && subject === this.subject && (search ?? '') === this.search) return;
    Object.assign(this, { source, subject, search: search ?? '' });
    const onSearch = (text) => this.onSearch(this.search = text);
    const hadFocus = this.result.contains(document.activeElement);
    this.drawn?.destroy?.();
    this.drawn = answer && EVIDENCE[view].draw(answer, { subject, search, onSearch });
    this.result.replaceChildren(this.drawn?.node ?? '');
    this.drawn?.fit?.();  // two frames before it would learn its size by itself
    if (hadFocus && this.drawn) this.result.querySelector('input, summary')?.focus({ preventScroll: true });
  }
}
