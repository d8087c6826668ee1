// Moments and stretches, such as exits and findings: lines and shades on a chart, and flags above it.

// A mark is {at, until, label, colour, href, breaksLines}. `until` makes it a stretch, and is Infinity while that lasts.
// Where flags would cover each other, those of the earlier marks stay.

const SEVERITY_COLOURS = { critical: 'alarm', warning: 'warn', info: 'muted' };
const FLAG_ROWS = 3;
const FLAG_ROW_PIXELS = 20;
const WIDEST_FLAG_PIXELS = 300;
const FLAG_PADDING_PIXELS = 14;

// The marks that show, each with its index and the pixels of its ends.
function marksInView(marks, projection) {
  const { area } = projection;
  const pixel = (time) => Math.round(Math.max(area.x - 1, Math.min(projection.x(time), area.x + area.w + 1)));
  return marks.map((mark, index) => ({ mark, index, left: pixel(mark.at), right: pixel(mark.until ?? mark.at) }))
    .filter(({ left, right }) => right >= area.x && left <= area.x + area.w);
}

// The stretches of one colour are one shape, so that many on top of each other hide nothing.
function drawMarks(context, projection, marks, highlight) {
  const { area } = projection;
  const shown = marksInView(marks, projection);
  for (const colour of new Set(shown.map(({ mark }) => mark.colour))) {
    const own = shown.filter(({ mark }) => mark.colour === colour);
    for (const [alpha, widthOf] of [[0.08, ({ left, right }) => right - left], [0.8, () => 1]]) {
      context.beginPath();
      for (const one of own) context.rect(one.left, area.y, widthOf(one), area.h);
      Object.assign(context, { fillStyle: cssColour(colour), globalAlpha: alpha });
      context.fill();
    }
  }
  for (const { left, right } of marksInView(highlight ? [highlight] : [], projection)) {
    Object.assign(context, { fillStyle: cssColour('text'), globalAlpha: 0.55 });
    for (const x of new Set([left, right])) {
      for (let y = 0; y < area.h; y += 6) context.fillRect(x, area.y + y, 1, 3);
    }
  }
  context.globalAlpha = 1;
}

// One for all charts, since a new canvas looks its font up again.
const LABEL_RULER = Object.assign(new OffscreenCanvas(1, 1).getContext('2d'), { font: '11px system-ui, sans-serif' });
const labelPixels = (label) => LABEL_RULER.measureText(label).width;

// Gives each flag the lowest row in which it covers no other, or leaves it out.
function placeFlags(marks, projection, rowCount) {
  const { area } = projection;
  const rows = Array.from({ length: rowCount }, () => []);
  const shown = marksInView(marks, projection);
  const placed = [];
  for (const { mark, index, left: line } of shown) {
    const x = Math.max(line, area.x);
    if (rows.every((row) => row.some(([start, end]) => x >= start && x <= end))) continue;
    const wanted = Math.ceil(Math.min(labelPixels(mark.label) + FLAG_PADDING_PIXELS, WIDEST_FLAG_PIXELS));
    const roomAfter = area.x + area.w - x;
    const isTurned = wanted > roomAfter && x - area.x > roomAfter;
    const width = Math.min(wanted, isTurned ? x : roomAfter);
    const left = isTurned ? x + 1 - width : x;
    const row = rows.findIndex((taken) => taken.every(([start, end]) => left + width + 2 < start || left - 2 > end));
    if (row < 0) continue;
    rows[row].push([left, left + width]);
    placed.push({ mark, index, left, width, row, isTurned });
  }
  return { placed, leftOut: shown.length - placed.length };
}

// The keyboard stops only at the leading chart's flags: the other charts repeat them.
function showFlags(lane, projection, marks, isLeading) {
  const { placed, leftOut } = placeFlags(marks, projection, isLeading ? FLAG_ROWS : 1);
  const flag = ({ mark: { at, label, colour, href }, index, left, width, row, isTurned }) =>
    element(`${href ? 'a' : 'button'}.flag${isTurned ? '.turned' : ''}`, {
      style: `--colour: var(--${colour}); left: ${left}px; width: ${width}px; bottom: ${row * FLAG_ROW_PIXELS}px`,
      title: label,
      'data-mark': index,
      ...href && { href },
      ...isLeading ? { 'data-key': `flag ${label} ${at}` } : { tabindex: -1, 'aria-hidden': true },
    }, label);
  const rows = Math.max(0, ...placed.map(({ row }) => row + 1));
  lane.style.height = `${rows * FLAG_ROW_PIXELS}px`;
  show(lane, placed.sort((one, other) => one.left - other.left).map(flag),
    isLeading && leftOut > 0 && element('span.left-out', { title: 'Zoom in to see their flags' }, `${leftOut} more`));
}
