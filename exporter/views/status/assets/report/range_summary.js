// The figures of a part of a log, in the shape in which summary_json.cpp gives those of the whole.

const WORST_PAUSES_SHOWN = 10;

// The rows of a series that lie in a range. Where rows stand for groups, percentiles cannot be told.
class Rows {
  constructor(columns, indices) {
    Object.assign(this, { columns, indices });
  }

  static within(columns, { from, to }) {
    const indices = [];
    columns.at.forEach((at, index) => at >= from && at <= to && indices.push(index));
    return new Rows(columns, indices);
  }

  known(name) { return this.columns[name] ? this.indices.map((index) => this.columns[name][index]).filter(isKnown) : []; }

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
      if (!parts.has(key)) parts.set(key, new Rows(this.columns, []));
      parts.get(key).indices.push(index);
    }
    return [...parts];
  }

  longest(count) {
    const { seconds } = this.columns;
    const least = Float64Array.from(this.known('seconds')).sort().at(-count) ?? 0;
    return this.indices.filter((index) => seconds[index] >= least).sort((left, right) => seconds[right] - seconds[left]).slice(0, count);
  }
}

function summarizeRange(log, range) {
  const { labels } = log.rows;
  const [pauses, stalls, cycles, heap] = ['pauses', 'stalls', 'cycles', 'heap'].map((key) => Rows.within(log.rows[key], range));
  const overlap = ({ from, to }) => Math.max(0, Math.min(to, range.to) - Math.max(from, range.from));
  const elapsed = isKnown(log.elapsed_seconds) ? log.spans.reduce((sum, span) => sum + overlap(span), 0) : null;
  const spread = pauses.spread();
  const kinds = new Map(pauses.splitBy((label) => labels[label].kind));
  const { at, seconds, label, failures } = pauses.columns;
  return {
    elapsed_seconds: elapsed,
    throughput_ratio: log.pauses?.count > 0 && elapsed > spread.total_seconds ? 1 - spread.total_seconds / elapsed : null,
    pauses: log.pauses && { ...spread, total_seconds: spread.total_seconds ?? 0 },
    kinds: log.kinds.filter(({ kind }) => kinds.has(kind)).map(({ kind }) => ({ kind, ...kinds.get(kind).spread() })),
    causes: pauses.splitBy((own) => own).map(([own, rows]) => ({ ...labels[own], ...rows.totals() }))
      .sort((left, right) => right.total_seconds - left.total_seconds),
    phases: log.phases.map(({ phase }) => ({ phase, total_seconds: pauses.sum(phase) })).filter((row) => isKnown(row.total_seconds)),
    worst_pauses: pauses.longest(WORST_PAUSES_SHOWN).map((index) =>
      ({ ...labels[label[index]], at: at[index], seconds: seconds[index], evacuation_failed: !pauses.isGrouped && failures[index] > 0 })),
    evacuation_failures: pauses.sum('failures') ?? 0,
    stalls: stalls.totals(),
    cycles: cycles.totals(),
    heap: {
      max_bytes: log.heap.max_bytes,
      peak_after_gc_bytes: heap.highest('after_bytes'),
      last_after_gc_bytes: heap.isGrouped ? null : heap.known('after_bytes').at(-1) ?? null,
      allocated_bytes: pauses.sum('allocated_bytes'),
      promoted_bytes: pauses.sum('promoted_bytes'),
    },
  };
}
