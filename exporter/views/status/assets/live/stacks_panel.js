// Takes a dump or a profile of the JVM that is shown. They cost work, so only a button does that.

const PROFILE_SECONDS = [2, 10, 30, 60];

class StacksPanel {
  constructor() {
    const button = (text, take) => {
      const node = element('button.action', text);
      node.addEventListener('click', take);
      return node;
    };
    this.seconds = element('select.action', { 'aria-label': 'Length of a profile' },
      PROFILE_SECONDS.map((seconds) => element('option', { value: seconds }, `${seconds} s`)));
    this.seconds.value = 10;
    this.state = element('p.stacks-state', { role: 'status' });
    this.result = element('div');
    part('stacks').append(element('section.card', element('h2', 'Stacks'),
      element('div.controls',
        button('Thread dump', () => this.take('threads', {}, 'Reading the stacks…', StackGroups)),
        button('CPU profile', () => this.profile('cpu')), button('Wall profile', () => this.profile('wall')), this.seconds),
      this.state, this.result));
    this.show();
  }

  // What was taken stays when its JVM ends, since that is when it is wanted.
  show(name, isRunning = false) {
    if (name !== this.name) this.clear('Shows where its threads are. The JVM is not paused.');
    this.name = name;
    part('stacks').hidden = !isRunning && !this.view;
  }

  clear(text) {
    this.request?.abort();
    this.view = undefined;
    this.result.replaceChildren();
    this.say(text);
  }

  say(text, isFailure = false) {
    this.state.classList.toggle('failure', isFailure);
    show(this.state, withFlags(text));
  }

  profile(kind) {
    const seconds = this.seconds.value;
    this.take('profile', { kind, seconds }, `Sampling for ${seconds} s…`, FlameGraph);
  }

  async take(route, parameters, meanwhile, View) {
    this.clear(meanwhile);
    const { signal } = this.request = new AbortController();
    try {
      const response = await fetch(apiAddress(route, { target: this.name, ...parameters }), { signal });
      if (!response.ok) {
        const isOurs = response.headers.get('Content-Type')?.startsWith('text/plain');
        return this.say(isOurs ? await response.text() : `The answer was status ${response.status}.`, true);
      }
      const answer = await response.json();
      this.say(answer.title);
      this.view = new View(answer);
      this.result.append(this.view.node);
    } catch (error) {
      if (!signal.aborted) this.say(`jvmpulse did not answer (${error.message}).`, true);
    }
  }
}
