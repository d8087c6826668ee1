// One history from the pieces that chart_plan.h chose: each lies over those that are coarser.

// As {history, longestStride}, which TARGET_CHARTS and a scene take.
function piecedHistory([whole, ...finer]) {
  const pieces = finer.filter(({ step_seconds: step }) => step < whole.step_seconds).sort((one, other) => other.step_seconds - one.step_seconds);
  const tablesOf = ({ gauges, peaks, pauses }) => ({ gauges, peaks: { ...peaks, time: gauges.time }, pauses });
  const history = tablesOf(whole);
  for (const piece of pieces) {
    for (const [name, table] of Object.entries(tablesOf(piece))) history[name] = overlaidTable(history[name], table, piece);
  }
  const stepAt = (time) => (pieces.findLast(({ from, to, step_seconds: step }) => time >= from && time < to - 3 * step) ?? whole).step_seconds;
  return { history, longestStride: (time) => 3 * stepAt(time) };
}
