// Is it red? The headline, and the state of each device, timing mode and branch.
const STATES = ['failing', 'warning', 'passing'];
const DAY = 86400e3;

// Failing is what fails the gate. A warning is whatever else keeps a pass from meaning much.
function stateOf(timeline) {
  const count = verdict => timeline.rows.filter(row => hasVerdict(row, verdict)).length;
  const counts = verdicts => verdicts.filter(count).map(verdict => `${count(verdict)} ${verdict}`);
  const judged = timeline.judged_runs.map(entry => ({ ...entry, run: timeline.runs[entry.run] }));
  const ended = outcome => judged.filter(({ run }) => outcome(run.outcome)).map(({ run }) => `run ${run.id} was ${run.outcome}`);
  const isRecent = run => Date.parse(timeline.latest.date) - Date.parse(run.date) < DAY;
  const unjudged = judged.filter(({ matched, disjoint, run }) => matched === 0 && !disjoint && isRecent(run));
  const failures = [
    ...counts(['failed', 'slower']), ...ended(outcome => outcome === 'aborted'),
    ...judged.filter(entry => entry.disjoint).map(({ run }) => `no row of run ${run.id} matches the history`),
  ];
  const doubts = [
    ...counts(['missing']), ...ended(outcome => !['complete', 'aborted'].includes(outcome)),
    ...(timeline.rows.length > 0 && count('new') === timeline.rows.length ? ['all rows are new, so nothing was judged']
      : unjudged.slice(0, 3).map(({ run }) => `nothing of run ${run.id} could be compared`)),
  ];
  const name = STATES[failures.length > 0 ? 0 : doubts.length > 0 ? 1 : 2];
  const reasons = [...failures, ...doubts, ...(name === 'passing' ? ['no regressions'] : []), ...counts(['drifted'])];
  return { name, rank: STATES.indexOf(name), reasons: reasons.join(', '), extent: count('failed') + count('slower') };
}

for (const timeline of report.timelines) timeline.state = stateOf(timeline);

// The gravest first. An abandoned branch must not keep the page red, so other branches come last.
const rankedTimelines = [...report.timelines]
  .sort((a, b) => b.isInHeadline - a.isInHeadline || a.state.rank - b.state.rank || b.state.extent - a.state.extent);

function showHeadline() {
  const [worst] = rankedTimelines;
  const own = rankedTimelines.filter(timeline => timeline.isInHeadline);
  const alike = own.filter(timeline => timeline.state.name === worst.state.name);
  const word = { failing: 'Failing', warning: 'Warning', passing: 'Passing' }[worst.state.name];
  const drifted = own.flatMap(timeline => timeline.rows).filter(row => row.drift).length;
  const isPassing = worst.state.name === 'passing';
  const reasons = isPassing ? `no regressions${drifted ? `, ${drifted} drifted` : ''}` : worst.state.reasons;
  const failingBranches = distinct(rankedTimelines.filter(t => !t.isInHeadline && t.state.name === 'failing').map(t => t.branch));
  const unverified = own.flatMap(timeline => timeline.rows).filter(row => row.unverified).length;
  byId('banner').className = worst.state.name;
  byId('headline').textContent = `${word}: ${reasons}`;
  byId('where').textContent = [
    isPassing ? `In ${counted(own.flatMap(timeline => timeline.rows).length, 'row')}.` : `On ${worst.name}.`,
    !isPassing && alike.length > 1 && `Likewise ${alike.length - 1} more below.`,
    unverified > 0 && `Unverified, for want of a check: ${counted(unverified, 'row')}.`,
    failingBranches.length > 0 && `Failing on other branches: ${failingBranches.join(', ')}.`,
  ].filter(Boolean).join(' ');
  document.title = `${word}: ${reasons} · warpgauge`;
}

function drawTimeline(timeline, isChosen) {
  const { latest, state } = timeline;
  const newest = Math.max(...report.timelines.map(other => Date.parse(other.latest.date)));
  const age = Math.floor((newest - Date.parse(latest.date)) / DAY);
  const choose = () => change({ ...NO_FILTERS, row: '', timeline: timeline.name }, true);
  return html('button', { id: `timeline-${report.timelines.indexOf(timeline)}`, class: `timeline ${state.name}`,
                          'aria-pressed': isChosen, onclick: choose },
    html('b', {}, timeline.device),
    html('span', { class: 'state' }, `${state.name}: ${state.reasons}`),
    html('span', { class: 'note' }, joined(timeline.timing_mode, `branch ${timeline.branch}`, timeline.emulated && 'emulated',
      age > 2 && `${age} days behind`)),
    html('span', { class: 'note latest' }, joined(latest.revision, dayOf(latest), timeline.machines[latest.machine].name)));
}

function showTimelines(chosen) {
  replace('timelines', rankedTimelines.map(timeline => drawTimeline(timeline, timeline === chosen)),
    report.timelines_left_out > 0 && html('p', { class: 'note' },
      `${report.timelines_left_out} more of older branches: report --branch NAME shows one.`));
  byId('timelines').hidden = rankedTimelines.length === 1;
  const { runs, latest } = chosen;
  const pinned = Object.values(runs).find(run => run.pinned);
  byId('title').textContent = chosen.name;
  byId('subtitle').textContent = joined(
    `run ${latest.id}`, `revision ${latest.revision}`, minuteOf(latest), `branch ${chosen.branch}`,
    chosen.machines[latest.machine].name, latest.outcome !== 'complete' && latest.outcome,
    chosen.base_branch && `judged by ${chosen.base_branch}`, pinned && `the baseline is run ${pinned.id}`,
    chosen.emulated && 'EMULATED on a CPU: the times say nothing of a GPU');
}
