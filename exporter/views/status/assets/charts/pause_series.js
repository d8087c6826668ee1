// Pauses as dots at their ends, in one colour for each group of kinds.

const PAUSE_GROUPS = [
  { label: 'Other', colour: 'vm' },
  { label: 'Young', colour: 'gc', kinds: ['young'] },
  { label: 'Mixed', colour: 'jit', kinds: ['mixed'] },
  { label: 'Full or degenerated', colour: 'alarm', kinds: ['full', 'degenerated'] },
];

const inWords = (name) => name.replaceAll('_', ' ');

function pauseDots(times, seconds, kindAt, describe) {
  const groupOf = new Map(PAUSE_GROUPS.flatMap((group) => (group.kinds ?? []).map((kind) => [kind, group])));
  const groups = times.map((_, index) => groupOf.get(kindAt(index)) ?? PAUSE_GROUPS[0]);
  const series = PAUSE_GROUPS.map((group) =>
    ({ ...group, shape: 'dots', isDuration: true, times, describe, values: groups.map((own, index) => (own === group ? seconds[index] : null)) }));
  if (groups.every((group) => group === PAUSE_GROUPS[0])) series[0].label = 'Pause';
  return series;
}
