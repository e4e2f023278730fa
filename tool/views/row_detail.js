// An open row: since when, why, and its history.
const EVIDENCE = {
  history: "this machine's history", other_machines: "other machines' times", paired: 'a paired run with the earlier build',
};

const shellWord = text => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`);

function explainCommand(row, timeline) {
  const pattern = `^${row.name.replace(/[\\^$.*+?()[{|]/g, '\\$&')}$`;
  // The run's number stands for its device, timing mode and branch.
  return ['warpgauge', 'explain', '--db', report.database, '-R', pattern, String(timeline.runs[row.run].id)].map(shellWord).join(' ');
}

function drawRun(position, row, timeline) {
  const run = timeline.runs[position];
  const point = pointsOf(row, timeline).find(candidate => candidate.run === position);
  return [revisionOf(run), ' ', html('span', { class: 'note' }, joined(
    point?.seconds && timeText(point.seconds), `run ${run.id}`, dayOf(run), run.branch !== timeline.branch && run.branch,
    timeline.machines[(point || run).machine]?.name))];
}

function factsOf(row, timeline) {
  const { runs } = timeline;
  const { onset, drift, rival, floor } = row;
  const firstBad = onset?.bad ?? row.firstFailure;
  const against = other =>
    `${other.impl} takes ${timeText(other.new_seconds)}${other.run === row.run ? '' : ` in run ${runs[other.run].id}`}`;
  const shifts = row.shifts.filter(shift => shift !== drift && shift.to !== onset?.bad).slice(-3).reverse();
  const drawShift = shift => [`${changeText(shift.change)}, `, spanOf(runs[shift.from], runs[shift.to]),
    html('span', { class: 'note' }, ` ${dayOf(runs[shift.to])}`)];
  return [
    ['Last good', onset ? drawRun(onset.good, row, timeline) : row.verdict === 'failed' && 'It has never had a time.'],
    ['First bad', hasValue(firstBad) && drawRun(firstBad, row, timeline)],
    ['Why', onset?.findings && html('ul', { class: 'findings' }, onset.findings.map(text => html('li', {}, text)))],
    ['Drift', drift && drawShift(drift)],
    ['More', ((onset && row.verdict !== 'missing') || drift) &&
      html('code', { class: 'command' }, explainCommand(row, timeline))],
    ...row.acceptances.slice(-3).reverse().map(({ run, change, note }) => ['Accepted', [
      change !== null && `${changeText(change)} `, 'at ', revisionOf(runs[run]), note && `: ${note}`]]),
    ...shifts.map(shift => [shift.isDrift ? 'Drift' : 'Step', drawShift(shift)]),
    ['Judged', row.change !== null &&
      `${changeText(row.change_low)} to ${changeText(row.change_high)}, by ${EVIDENCE[row.evidence]}`],
    ['Beside it', [rival, floor].filter(Boolean).map(against).join(', ')],
  ].filter(([, content]) => content);
}

function drawDetail(row, timeline) {
  const width = Math.max(280, byId('runs').clientWidth - 16);
  return html('div', {},
    html('dl', {}, factsOf(row, timeline).map(([title, content]) => [html('dt', {}, title), html('dd', {}, content)])),
    historyChart(row, timeline, width));
}
