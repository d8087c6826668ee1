// The figures of a part of a log, in the shape in which summary_json.cpp gives those of the whole.

const WORST_PAUSES_SHOWN = 10;
// Less than any log can state.
const ROUNDING_SECONDS = 1e-7;

// The rows of a series that lie in a range. Where rows stand for groups, percentiles cannot be told.
class Rows {
  constructor(columns, range, indices) {
    Object.assign(this, { columns, range, indices });
  }

  static endingIn(columns, range) {
    const indices = [];
    columns.at.forEach((at, index) => at >= range.from && at <= range.to && indices.push(index));
    return new Rows(columns, null, indices);
  }

  // Those that last into the range count with the part of them that is inside. `lasts` says which rows are one stretch.
  static overlapping(columns, range, lasts = () => true) {
    if (columns.group_size > 1) return Rows.endingIn(columns, range);
    const rows = new Rows(columns, range, []);
    rows.lasts = lasts;
    columns.at.forEach((at, index) => {
      if (at < range.from) return;
      if (columns.seconds?.[index] > 0 && lasts(index) ? rows.secondsOf(index) > ROUNDING_SECONDS : at <= range.to) rows.indices.push(index);
    });
    return rows;
  }

  only(indices) { return Object.assign(new Rows(), this, { indices }); }

  secondsOf(index) {
    const [end, seconds] = [this.columns.at[index], this.columns.seconds?.[index] ?? null];
    if (!this.range || seconds === null || !this.lasts(index)) return seconds;
    const outside = Math.max(0, end - this.range.to) + Math.max(0, this.range.from - (end - seconds));
    return outside > ROUNDING_SECONDS ? seconds - outside : seconds;
  }

  known(name) {
    const valueOf = name === 'seconds' ? (index) => this.secondsOf(index) : (index) => this.columns[name][index];
    return this.columns[name] ? this.indices.map(valueOf).filter(isKnown) : [];
  }

  sum(name) { return this.known(name).reduce((sum, value) => (sum ?? 0) + value, null); }

  highest(name) { return this.known(name).reduce((highest, value) => Math.max(highest ?? value, value), null); }

  get isGrouped() { return this.columns.group_size > 1; }

  totals() {
    return this.isGrouped
      ? { count: this.sum('count') ?? 0, total_seconds: this.sum('total_seconds'), max_seconds: this.highest('seconds') }
      : { count: this.indices.length, total_seconds: this.sum('seconds'), max_seconds: this.highest('seconds') };
  }

  spread() {
    const sorted = Float64Array.from(this.isGrouped ? [] : this.known('seconds')).sort();
    const percentile = (share) => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
    return { ...this.totals(), p50_seconds: percentile(0.5), p95_seconds: percentile(0.95), p99_seconds: percentile(0.99) };
  }

  // As [key, rows]. A group has only the label of its longest member, so groups cannot be split.
  splitBy(keyOf) {
    const parts = new Map();
    for (const index of this.isGrouped ? [] : this.indices) {
      const key = keyOf(this.columns.label[index]);
      if (!parts.has(key)) parts.set(key, this.only([]));
      parts.get(key).indices.push(index);
    }
    return [...parts];
  }

  longest(count) {
    const least = Float64Array.from(this.known('seconds')).sort().at(-count) ?? 0;
    return this.indices.filter((index) => this.secondsOf(index) >= least)
      .sort((left, right) => this.secondsOf(right) - this.secondsOf(left)).slice(0, count);
  }
}

// The columns of every pause, from the numbers of chart_rows.h's PauseList; null if there are none.
function listedPauses(numbers) {
  const count = numbers.length / 3;
  const columns = { group_size: 1, at: new Float64Array(count), seconds: new Float64Array(count), label: new Uint16Array(count) };
  let microseconds = 0;
  for (let index = 0; index < count; index++) {
    microseconds += Math.round(1000 * numbers[3 * index]);
    columns.at[index] = microseconds / 1e6;
    columns.seconds[index] = numbers[3 * index + 1] / 1000;
    columns.label[index] = numbers[3 * index + 2];
  }
  return count > 0 ? columns : null;
}

function summarizeRange(log, range) {
  const { labels } = log.rows;
  // Pacing is a sum of many short waits, and without times an event has no length on the axis.
  const isTimed = hasTimes(log);
  const overlapping = (columns) => Rows.overlapping(columns, range, (index) => isTimed && labels[columns.label[index]].kind !== 'pacing');
  const [pauses, stalls, cycles] = [log.everyPause ?? log.rows.pauses, log.rows.stalls, log.rows.cycles].map(overlapping);
  const [ended, heap] = [log.rows.pauses, log.rows.heap].map((columns) => Rows.endingIn(columns, range));
  const uncut = ended.only(ended.indices.filter((index) => !isTimed || ended.columns.at[index] - ended.secondsOf(index) >= range.from - ROUNDING_SECONDS));
  const overlap = ({ from, to }) => Math.max(0, Math.min(to, range.to) - Math.max(from, range.from));
  const elapsed = isKnown(log.elapsed_seconds) ? log.spans.reduce((sum, span) => sum + overlap(span), 0) : null;
  const spread = pauses.spread();
  const kinds = new Map(pauses.splitBy((label) => labels[label].kind));
  const { at, seconds, label, failures } = pauses.columns;
  return {
    elapsed_seconds: elapsed,
    throughput_ratio: isKnown(log.throughput_ratio) && elapsed > 0 ? Math.max(0, 1 - spread.total_seconds / elapsed) : null,
    pauses: log.pauses && { ...spread, total_seconds: spread.total_seconds ?? 0, is_rough: pauses.isGrouped },
    kinds: log.kinds.filter(({ kind }) => kinds.has(kind)).map(({ kind }) => ({ kind, ...kinds.get(kind).spread() })),
    causes: pauses.splitBy((own) => own).map(([own, rows]) => ({ ...labels[own], ...rows.totals() }))
      .sort((left, right) => right.total_seconds - left.total_seconds),
    phases: log.phases.map(({ phase }) => ({ phase, total_seconds: uncut.sum(phase) })).filter((row) => isKnown(row.total_seconds)),
    worst_pauses: pauses.longest(WORST_PAUSES_SHOWN).map((index) => ({
      ...labels[label[index]], at: at[index], seconds: pauses.secondsOf(index),
      whole_seconds: log.worst_pauses.find((one) => one.at === at[index] && one.seconds === seconds[index])?.whole_seconds ?? seconds[index],
      evacuation_failed: !pauses.isGrouped && failures?.[index] > 0,
    })),
    evacuation_failures: ended.sum('failures') ?? 0,
    stalls: stalls.totals(),
    cycles: cycles.totals(),
    heap: {
      max_bytes: log.heap.max_bytes,
      peak_after_gc_bytes: heap.highest('after_bytes'),
      last_after_gc_bytes: heap.isGrouped ? null : heap.known('after_bytes').at(-1) ?? null,
      allocated_bytes: ended.sum('allocated_bytes'),
      promoted_bytes: ended.sum('promoted_bytes'),
    },
  };
}
