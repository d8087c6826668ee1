// The part of the address after "#" says what is shown: a name, and after "?" the parameters of a view of it.
// The name may be typed as it is, or percent-encoded.

// Parameters that are null, undefined or empty are left out.
function addressOf(name, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? '') !== '');
  return `#${encodeURIComponent(name)}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}

// As {name, parameters}. The name is empty if the address has none.
function currentAddress() {
  const [, typed, query] = location.hash.slice(1).match(/^(.*?)(?:\?([a-z]+=.*))?$/s);
  const parameters = Object.fromEntries(new URLSearchParams(query));
  try {
    return { name: decodeURIComponent(typed), parameters };
  } catch {
    return { name: typed, parameters };
  }
}

const addressedName = () => currentAddress().name;

// Notes a zoom or a search in the address. That is no step for Back, and no "hashchange". Browsers refuse more than
// about 20 changes a second, which a pinch would make, so those that follow closely are made together.
const amendAddress = (() => {
  const spacingMilliseconds = 100;
  let waiting = null;
  const amend = (changes) => {
    if (waiting) return void Object.assign(waiting, changes);
    const { name, parameters } = currentAddress();
    history.replaceState(history.state, '', addressOf(name, { ...parameters, ...changes }));
    const { hash } = location;
    waiting = {};
    setTimeout(() => {
      const later = waiting;
      waiting = null;
      if (location.hash === hash && Object.keys(later).length > 0) amend(later);
    }, spacingMilliseconds);
  };
  return amend;
})();

const linkTo = (name, text, isCurrent = false) =>
  element('a', { href: addressOf(name), title: name, 'data-key': name, 'aria-current': isCurrent }, text);
