// The tables below the charts.

// A column is [heading, class, cell of a row].
function tableCard(id, title, columns, rows) {
  const cells = (tag, content) => element('tr', columns.map((column) => element(`${tag}.${column[1]}`, content(column))));
  return rows.length > 0 && element('section.card', { id }, element('h2', title),
    element('div.scrolls', element('table',
      element('thead', cells('th', ([heading]) => heading)),
      element('tbody', rows.map((row) => cells('td', ([, , cell]) => cell(row)))))));
}

const roleTag = ({ role }) => element('span.role', element('i', { style: `color: var(--${role})` }), role);

function poolsTable({ pools }) {
  return tableCard('pools', 'Busiest pools', [
    ['Pool', 'name', (pool) => pool.name],
    ['Role', 'short', roleTag],
    ['Threads', 'number.optional', (pool) => formatCount(pool.threads)],
    ['Cores', 'number', (pool) => formatCores(pool.usage_cores)],
    ['Top thread', 'number', (pool) => [meter(pool.max_duty_ratio, pool.role), element('span.share', formatPercent(pool.max_duty_ratio))]],
  ], busyOnes(pools, (pool) => pool.usage_cores));
}

function threadsTable({ threads }) {
  return tableCard('threads', 'Busiest threads', [
    ['Thread', 'name', (thread) => thread.name],
    ['Role', 'short', roleTag],
    ['Id', 'number.optional', (thread) => element('span', { title: `nid=0x${thread.tid.toString(16)} in a thread dump` }, thread.tid)],
    ['On a CPU', 'number', (thread) => [meter(thread.duty_ratio, thread.role), element('span.share', formatPercent(thread.duty_ratio))]],
  ], busyOnes(threads, (thread) => thread.duty_ratio));
}

// Leaves out the idle tail of a list that is sorted by use, but for its first few.
const busyOnes = (rows, use) => rows.filter((row, rank) => rank < 5 || use(row) >= 0.005);

function pauseKindsTable({ pause_kinds: kinds }) {
  const held = ({ scored, exceeded }) => (scored > 0 ? `${formatCount(scored - exceeded)} of ${formatCount(scored)}` : UNKNOWN);
  return tableCard('pause-kinds', 'Pauses by kind', [
    ['Kind', 'short', (row) => row.kind],
    ['Count', 'number', (row) => formatCount(row.count)],
    ['Total', 'number', (row) => formatDuration(row.total_seconds)],
    ['Next', 'number', (row) => formatDuration(row.expected_seconds)],
    ['Bound', 'number', (row) => formatDuration(row.upper_seconds)],
    ['Bound held', 'number.optional', held],
  ], kinds);
}

// Collectors with the same cause share an entry, as they share the remedy.
function sourcesCard(collectors, gcLog) {
  const groups = new Map();
  for (const collector of collectors) {
    groups.set(collector.reason, [...(groups.get(collector.reason) ?? []), collector]);
  }
  const urgency = ([{ state, remedy }]) => ['failed', 'unavailable', 'warming_up', 'ok'].indexOf(state) * 2 + (remedy ? 0 : 1);
  const entry = (group) => {
    const { state, cause, remedy } = group[0];
    const details = [...new Set(group.map(({ detail }) => detail).filter(Boolean))];
    return element(`li.${state}${remedy ? '.mendable' : ''}`,
      element('p', element('span.state', state.replace('_', ' ')), ' ', element('span.names', group.map(({ name }) => name).join(', '))),
      cause && element('p', cause),
      details.map((detail) => element('p.detail', detail)),
      state === 'ok' && gcLog && element('p.detail', `GC log: ${gcLog}`),
      remedy && element('p.remedy', withFlags(remedy)));
  };
  const sorted = [...groups.values()].sort((left, right) => urgency(left) - urgency(right));
  return sorted.length > 0 && element('section.card', { id: 'sources' }, element('h2', 'Sources'), element('ul.sources', sorted.map(entry)));
}
