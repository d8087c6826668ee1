// The part of the address after "#" names what is shown. It may be typed as it is, or percent-encoded.

const addressOf = (name) => `#${encodeURIComponent(name)}`;

// Empty if the address names nothing.
function addressedName() {
  const typed = location.hash.slice(1);
  try {
    return decodeURIComponent(typed);
  } catch {
    return typed;
  }
}

const linkTo = (name, text, isCurrent = false) =>
  element('a', { href: addressOf(name), title: name, 'data-key': name, 'aria-current': isCurrent }, text);
