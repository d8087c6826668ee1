// Reads a time as a person types it, or as a log or the page itself writes it.

const TYPED_DATE = /^(?:(\d{4})-(\d\d?)-(\d\d?))?[t\s]*(?:(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?)?\s*(z|utc|(?:utc)?[+-]\d\d?:?(?:\d\d)?)?$/;
const TYPED_UPTIME = /^(?:uptime\s*)?(\d+(?:\.\d+)?)\s*(ms|s|m|min|h|d)?$/;
const SECONDS_IN = { ms: 0.001, s: 1, m: 60, min: 60, h: 3600, d: 86400 };

// In seconds ahead of UTC.
function zoneOffset(zone) {
  const [, sign, hours, minutes = 0] = zone.match(/([+-])(\d\d?):?(\d\d)?$/) ?? [zone, '+', 0];
  return (sign === '-' ? -1 : 1) * (hours * 3600 + minutes * 60);
}

// What the span's clock may have read. A time with no date may be of the day around `near`, or of the one before or after.
function dateReadings(text, { shift, offset = 0 }, near) {
  const [, year, month, day, hours, minutes = 0, seconds = 0, zone] = text.match(TYPED_DATE) ?? [];
  if ((year ?? hours) === undefined || hours > 23 || minutes > 59 || seconds >= 61) return [];
  const time = (hours ?? 0) * 3600 + minutes * 60 + Number(seconds) + (zone ? offset - zoneOffset(zone) : 0);
  if (year === undefined) return [-1, 0, 1].map((days) => (Math.floor((near + shift) / 86400) + days) * 86400 + time);
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 ? [date / 1000 + time] : [];
}

function typedReadings(text, span, near) {
  if (span.clock === 'ordinal') return text.match(/^(?:(?:number|event)\s*)?(\d+)$/)?.slice(1).map(Number) ?? [];
  if (span.clock !== 'uptime') return dateReadings(text, span, near);
  const [, number, unit = 's'] = text.match(TYPED_UPTIME) ?? [];
  return number === undefined ? [] : [number * SECONDS_IN[unit]];
}

// The place on the axis, or null if `typed` is no time. Several JVMs of one log may have had that uptime, and several
// days that time: it is the one that lies in its span and in `whole`, and nearest to `near`.
function typedPlace(typed, axis, near, whole) {
  const text = typed.toLowerCase().replace(/^[["']|[\]"']$/g, '').replace(/(\d),(\d)/, '$1.$2');
  const places = axis.spans.flatMap((span, index) => {
    const [from, to] = [Math.max(span.from, whole.from), Math.min(axis.spans[index + 1]?.from ?? Infinity, whole.to)];
    return typedReadings(text, span, near).map((reading) => reading - span.shift)
      .map((at) => ({ at, outside: Math.max(from - at, at - to, 0), distance: Math.abs(at - near) }));
  });
  return places.sort((one, other) => one.outside - other.outside || one.distance - other.distance)[0]?.at ?? null;
}
