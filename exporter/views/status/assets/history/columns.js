// A table of a history is an object of columns, one of which is `time`.

// The rows of `over` in place of those that `under` has from `from` to `to`.
function overlaidTable(under, over, { from, to = Infinity }) {
  const start = under.time.findLastIndex((time) => time < from) + 1;
  const end = under.time.findLastIndex((time) => time <= to) + 1;
  const count = over.time.findLastIndex((time) => time <= to) + 1;
  const column = (table, key) => table[key] ?? table.time.map(() => null);
  return Object.fromEntries([...new Set([...Object.keys(under), ...Object.keys(over)])].map((key) =>
    [key, column(under, key).slice(0, start).concat(column(over, key).slice(0, count), column(under, key).slice(end))]));
}
