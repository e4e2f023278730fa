// Reads the page's data, and works out what the sections share. A timeline's runs go by their
// positions; the few that are named but not drawn stand at negative ones.

// The verdicts, and two more things that a row can stand out by. The gravest first.
const STANDINGS = ['failed', 'slower', 'missing', 'drifted', 'accepted', 'inconclusive', 'faster', 'new', 'same'];
const GRAVE = STANDINGS.slice(0, 3);
const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const DIGIT_VALUES = Array.from({ length: 128 }, (unused, code) => DIGITS.indexOf(String.fromCharCode(code)));

const report = JSON.parse(byId('data').textContent);

// The counterpart of packed_times and packed_machines in page_row.c. A failure has null seconds.
function pointsOf(row, { runs }) {
  const points = [];
  const { times, machines } = row;
  for (let at = 0, run = 0, timed = 0; at < times.length; ++run) {
    if (times[at] === '.' || times[at] === '!') {
      if (times[at++] === '!') points.push({ run, seconds: null, machine: runs[run].machine });
      continue;
    }
    let code = 0;
    for (const end = at + 3; at < end; ++at) code = code * 64 + DIGIT_VALUES[times.charCodeAt(at)];
    const machine = machines ? DIGITS.indexOf(machines[timed++]) : runs[run].machine;
    points.push({ run, seconds: Math.exp(code / 7000) / 1e12, machine });
  }
  return points;
}

// Rows with the same key differ only in their implementation, and in the axes that are left out.
const caseKey = (row, ...leftOut) =>
  JSON.stringify([row.program, row.algo, [...row.axes].filter(([axis]) => !leftOut.includes(axis))]);

// A floor moves the same bytes whatever the keys are, so cases without one can borrow it.
const floorKey = row => caseKey(row, 'entropy', 'order', 'distribution');

function findRivals(rows) {
  const timed = rows.filter(row => row.new_seconds);
  const baselines = groupBy(timed.filter(row => row.role === 'baseline'), row => caseKey(row));
  const floors = groupBy(timed.filter(row => row.role === 'floor'), floorKey);
  for (const row of timed.filter(candidate => candidate.role !== 'floor')) {
    const rivals = baselines.get(caseKey(row)) || [];
    const rival = rivals.find(other => other.impl === 'vendor') || rivals[0];
    const near = floors.get(floorKey(row)) || [];
    row.rival = rival === row ? undefined : rival;
    row.floor = near.find(other => caseKey(other) === caseKey(row)) || near[0];
    row.speedup = row.rival && row.rival.new_seconds / row.new_seconds;
    row.floorShare = row.floor && row.floor.new_seconds / row.new_seconds;
  }
}

// The last run that a missing row had a time in, and the next that should have had it.
function onsetOfAbsence(row, timeline) {
  const good = pointsOf(row, timeline).findLast(point => point.seconds && point.run < row.run)?.run;
  const { scope, branch } = timeline.runs[row.run];
  const bad = timeline.runs.findIndex((run, at) => at > good && run.scope === scope && run.branch === branch);
  return bad < 0 ? undefined : { good, bad };
}

// Where the failures began of a row that has no good run to be held against.
function firstFailureOf(row, timeline) {
  const points = pointsOf(row, timeline).filter(point => point.run <= row.run);
  return points[points.findLastIndex(point => point.seconds) + 1]?.run;
}

function prepareRow(row, timeline) {
  row.axes = new Map(Object.entries(row.axes));
  row.shifts = row.shifts
    .map(([from, to, change, isDrift, isAccepted]) => ({ from, to, change, isDrift, isAccepted }));
  // A row that failed may have been timed before that, but a wrong result's time means nothing.
  if (row.verdict === 'failed') row.new_seconds = null;
  if (row.verdict === 'failed' && !row.onset) row.firstFailure = firstFailureOf(row, timeline);
  if (row.verdict === 'missing') row.onset = onsetOfAbsence(row, timeline);
  // The baseline follows a drift, so no verdict shows it.
  const last = row.shifts.at(-1);
  const isOpen = last?.isDrift && last.change > 0 && !last.isAccepted;
  row.drift = isOpen && row.verdict !== 'faster' ? last : undefined;
  row.accepted = row.acceptances.find(acceptance => acceptance.run === row.run);
  const others = [row.verdict, row.drift && 'drifted', row.accepted && 'accepted'];
  row.standing = STANDINGS.find(standing => others.includes(standing));
}

function byGravity(a, b) {
  const rank = row => STANDINGS.indexOf(row.standing);
  const size = row =>
    Math.abs({ drifted: row.drift?.change, accepted: row.accepted?.change, same: 0 }[row.standing] ?? row.change);
  const start = row => row.onset?.bad ?? row.firstFailure ?? 0;
  return rank(a) - rank(b) || size(b) - size(a) || start(b) - start(a);
}

function machineName(machine, all) {
  const sharesHost = all.some(other => other !== machine && other.host === machine.host);
  return [machine.host, (sharesHost || !machine.host) && machine.uuid?.slice(0, 12)].filter(Boolean).join(' ');
}

for (const timeline of report.timelines) {
  Object.assign(timeline.runs, timeline.other_runs);
  timeline.name = joined(timeline.device, timeline.timing_mode, timeline.branch !== 'main' && timeline.branch);
  timeline.isInHeadline = ['main', report.chosen_branch].includes(timeline.branch);
  timeline.latest = timeline.runs.at(-1);
  for (const machine of timeline.machines) machine.name = machineName(machine, timeline.machines);
  for (const row of timeline.rows) prepareRow(row, timeline);
  for (const row of timeline.dropped_rows)
    Object.assign(row, { algo: '', impl: '', axes: new Map(), shifts: [], isDropped: true });
  // After an axis was renamed, the old row and the new have one name.
  for (const namesakes of groupBy(timeline.rows, row => row.name).values())
    namesakes.forEach((row, i) => { row.id = i ? `${row.name} (${i + 1})` : row.name; });
  findRivals(timeline.rows);
  timeline.rows.sort(byGravity).forEach((row, i) => { row.place = i; });
}
