// Requests to the exporter, and what the page says when one fails.

const RETRY_MILLISECONDS = 1500;
const PATIENCE_MILLISECONDS = 30000;

// Without the page's own user name and password, which fetch refuses to have in an address.
function apiAddress(route, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? '') !== '');
  return new URL(`api/v1/${route}?${new URLSearchParams(given)}`, location.origin + location.pathname);
}

// Gives {answer}, or {failure} with a status and a text.
async function askApi(route, parameters, signal) {
  try {
    const response = await fetch(apiAddress(route, parameters), { signal });
    if (response.ok) return { answer: await response.json() };
    const isOurs = response.headers.get('Content-Type')?.startsWith('text/plain');
    return { failure: { status: response.status, text: isOurs ? await response.text() : `The answer was status ${response.status}.` } };
  } catch (error) {
    return { failure: { text: `jvmpulse did not answer (${error.message}).` } };
  }
}

const isForbidden = (failure) => failure?.status === 403;

// `what` could not be had. The text of a 403 has the ways in.
const failureCard = (what, failure) => verdictCard(isForbidden(failure) ? 'unsure.failure.forbidden' : 'troubled.failure',
  isForbidden(failure) ? `This browser may not see ${what} yet` : `Cannot show ${what}`, element('p', withFlags(failure.text)));

// Keeps the answer to one question current, with one request at a time.
class Remote {
  constructor(route, onChange) {
    Object.assign(this, { route, onChange });
  }

  // An answer stands until the next has come, unless the `topic` is another. Another `version` asks again.
  want(topic, parameters, version) {
    if (topic !== this.topic) Object.assign(this, { topic, answer: null, failure: null, question: null, request: null });
    const question = JSON.stringify([parameters, version]);
    const isLost = this.failure?.status === 404;
    const isRested = performance.now() > this.failedAt + (isLost ? PATIENCE_MILLISECONDS : RETRY_MILLISECONDS);
    const isDue = this.failure ? !isForbidden(this.failure) && (isRested || (isLost && question !== this.question)) : question !== this.question;
    if (isDue && !this.request) this.ask(question, parameters);
    return this;
  }

  async ask(question, parameters) {
    const request = this.request = askApi(this.route, parameters, AbortSignal.timeout(PATIENCE_MILLISECONDS));
    const { answer = this.answer, failure } = await request;
    if (request !== this.request) return;
    Object.assign(this, { question, answer, failure, failedAt: performance.now(), request: null });
    this.onChange();
  }
}
