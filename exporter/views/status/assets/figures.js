// The row of main figures, and the early warnings below it.

const LIMIT_NAMES = {
  quota: 'by quota', cpuset: 'by cpuset', affinity: 'available', override: 'as configured', hypervisor: 'by hypervisor',
};

// A figure is lit when a finding is about it: the page has no thresholds of its own.
function figure(label, value, note, { lit = false } = {}) {
  return element(lit ? 'div.figure.lit' : 'div.figure',
    element('dt', label), element('dd.value', value), element('dd.note', value === UNKNOWN ? 'not known' : note));
}

function liveFigures({ cpu, pauses, heap, findings }) {
  const about = (...names) => ({ lit: findings.some(({ name }) => names.includes(name)) });
  const entitled = isKnown(cpu.entitlement_cores)
    ? `of ${counted(cpu.entitlement_cores, 'core')} ${LIMIT_NAMES[cpu.entitlement_limit] ?? ''}` : 'cores, limit not known';
  const hasNoQuota = cpu.throttled_ratio === 0 && !isKnown(cpu.quota_cores);
  const heapLimit = isKnown(heap.max_bytes) ? `of ${formatBytes(heap.max_bytes)}` : 'limit not known';
  const fromLog = !isKnown(heap.used_bytes) && isKnown(heap.after_gc_bytes);
  return element('dl.card.figures',
    figure('CPU', formatCores(cpu.usage_cores), entitled),
    hasNoQuota ? figure('Throttled', 'No', 'it has no CPU quota')
      : figure('Throttled', formatPercent(cpu.throttled_ratio), 'of quota periods', about('cpu_throttled', 'gc_pauses_throttled')),
    figure('Waiting for CPU', formatCores(cpu.waiting_threads), 'threads on average', about('cpu_contended')),
    figure('Time in pauses', formatPercent(pauses.time_ratio), 'over the last 10 pauses', about('gc_overhead')),
    figure('Longest pause', pauses.longest_seconds === 0 ? 'None' : formatDuration(pauses.longest_seconds), 'in the last minute', about('gc_pauses_throttled')),
    figure(fromLog ? 'Heap after GC' : 'Heap', formatBytes(heap.used_bytes ?? heap.after_gc_bytes), heapLimit, about('heap_growing')));
}

function logFigures({ log, heap }) {
  const span = isKnown(log.elapsed_seconds) ? `of ${formatDuration(log.elapsed_seconds)} logged` : 'the log has no times';
  return element('dl.card.figures',
    figure('Pauses', formatCount(log.pauses), log.restarts > 0 ? `across ${counted(log.restarts, 'restart')}` : 'in the log'),
    figure('Time in pauses', formatDuration(log.paused_seconds), span),
    figure('Median', formatDuration(log.median_seconds), 'of all pauses'),
    figure('99th percentile', formatDuration(log.p99_seconds), 'of all pauses'),
    figure('Longest pause', formatDuration(log.longest_seconds), 'in the log'),
    figure('Heap at the end', formatBytes(heap.after_gc_bytes), isKnown(heap.max_bytes) ? `of ${formatBytes(heap.max_bytes)}` : 'after GC'));
}

function outlook({ cpu, pauses, heap, log }) {
  const item = (text, value, note = false, selector = 'li') => element(selector, `${text} `, element('b', value), note && ` ${note}`);
  const isLowerBound = cpu.covering_limit_bound === 'lower';
  const items = [
    isKnown(heap.exhaustion_seconds) && item('Heap full in about', formatRoughDuration(heap.exhaustion_seconds),
      isKnown(heap.growth_bytes_per_second) && `at ${formatBytes(heap.growth_bytes_per_second)}/s`, 'li.lit'),
    !log && isKnown(pauses.next_collection_seconds) && (pauses.next_collection_seconds < 1
      ? item('Next collection', 'due now') : item('Next collection in about', formatRoughDuration(pauses.next_collection_seconds))),
    isKnown(cpu.covering_limit_cores) && item('CPU limit to cover 99% of recent use:',
      `${isLowerBound ? 'at least ' : ''}${formatCores(cpu.covering_limit_cores)} cores`, isLowerBound && '(throttling hides the rest)'),
  ].filter(Boolean);
  return items.length > 0 && element('ul.outlook', items);
}
