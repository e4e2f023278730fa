// What moved, since when, and why. Rows that moved between the same two runs share a cause, and so
// a line: a move.
const OPEN_MOVES = [...GRAVE, 'drifted'];

// An acceptance speaks of the last shift before it.
function acceptanceOf(row, shift) {
  const next = row.shifts[row.shifts.indexOf(shift) + 1];
  return row.acceptances.find(({ run }) => run >= shift.to && !(next?.to <= run));
}

function entriesOf(row) {
  const entries = [];
  const told = new Set();
  if (GRAVE.includes(row.verdict))
    entries.push({ kind: row.verdict, from: row.onset?.good, to: row.onset?.bad ?? row.firstFailure ?? row.run,
                   change: row.change,
                   isDrift: Boolean(row.drift) && row.drift.to === row.onset?.bad && row.drift.from === row.onset.good });
  for (const shift of row.shifts) {
    const acceptance = acceptanceOf(row, shift);
    told.add(acceptance);
    const kind = acceptance ? 'accepted' : shift === row.drift ? 'drifted' : shift.isDrift ? 'drift' : 'step';
    if (acceptance || shift.isDrift || row.verdict !== 'slower' || shift.to !== row.onset?.bad)
      entries.push({ ...shift, kind, acceptance });
  }
  for (const acceptance of row.acceptances.filter(one => !told.has(one)))
    entries.push({ kind: 'accepted', to: acceptance.run, change: acceptance.change, acceptance });
  if (row.verdict === 'faster' && !(row.shifts.at(-1)?.change < 0))
    entries.push({ kind: 'faster', to: row.run, change: row.change });
  return entries.map(entry => ({ ...entry, row }));
}

// By the runs' numbers, which tomorrow's page will have too. Drifts have no sharp ends to share.
function moveKey({ kind, from, to, change, isDrift, acceptance }, { runs }) {
  if (kind === 'accepted') return `accepted ${runs[acceptance.run].id} ${acceptance.note}`;
  const way = ['step', 'drift'].includes(kind) && (change > 0 ? 'up' : 'down');
  const ends = isDrift || kind === 'faster' ? [] : [kind !== 'step' && runs[from]?.id, runs[to].id];
  return [kind, way, ...ends].filter(Boolean).join(' ');
}

const endOf = entries => entries.reduce((end, entry) => Math.max(end, entry.acceptance?.run ?? entry.to), -Infinity);

function movesOf(timeline) {
  const rank = move => (OPEN_MOVES.includes(move.kind) ? OPEN_MOVES.indexOf(move.kind) : OPEN_MOVES.length);
  const all = () => [...timeline.rows, ...timeline.dropped_rows].flatMap(entriesOf);
  return timeline.moves ??= [...groupBy(all(), entry => moveKey(entry, timeline))]
    .map(([key, entries]) => ({ key, entries, kind: entries[0].kind, end: endOf(entries) }))
    .sort((a, b) => rank(a) - rank(b) || (rank(a) < GRAVE.length && b.entries.length - a.entries.length) || b.end - a.end);
}

function rangeText(entries) {
  const changes = entries.map(entry => entry.change).filter(value => value !== null).sort((a, b) => a - b);
  return distinct([changes[0], changes.at(-1)].filter(value => value !== undefined).map(changeText)).join(' to ');
}

function drawWhen(entries, { runs }) {
  const ends = entries.map(entry => entry.to).sort((a, b) => a - b);
  const [from] = entries.map(entry => runs[entry.from]).filter(Boolean).sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const to = runs[ends.at(-1)];
  const days = distinct([from && (entries[0].isDrift || ends[0] !== ends.at(-1)) && dayOf(from), dayOf(to)].filter(Boolean));
  return [from ? spanOf(from, to, usualRevisionOf) : ['at ', usualRevisionOf(to)],
    ' ', html('span', { class: 'note days' }, days.join(' to '))];
}

// A paired run's note tells the code from the machine, so it comes first.
function findingsOf({ onset, evidence, note }) {
  return [(evidence === 'paired' || !onset?.findings) && note, ...onset?.findings || []].filter(Boolean);
}

// What most of the rows' findings say. If they have nothing in common, the gravest row's first.
function commonFindings(entries) {
  const lists = entries.map(({ row }) => findingsOf(row)).filter(list => list.length > 0);
  const common = [...groupBy(lists.flat(), text => text)]
    .filter(([, same]) => same.length > lists.length / 2).map(([text]) => text);
  const first = lists[0]?.[0];
  return [first && !common.includes(first) && `In one row: ${first}`, ...common].filter(Boolean).slice(0, 4);
}

function drawMove(move, index, timeline, isChosen) {
  const { kind, entries } = move;
  const rows = distinct(entries.map(entry => entry.row));
  const names = rows.length <= 2 ? rows.map(row => row.name)
    : distinct(rows.map(row => `${row.algo || row.name} ${row.impl}`.trim()));
  const { acceptance } = entries[0];
  const note = acceptance?.note ? `: ${acceptance.note}` : ', without a note';
  const why = acceptance ? [`Accepted at run ${timeline.runs[acceptance.run].id}${note}`]
    : GRAVE.includes(kind) ? commonFindings(entries) : [];
  const tone = ['step', 'drift'].includes(kind) ? (entries[0].change > 0 ? 'drifted' : 'faster') : kind;
  const choose = () => change({ move: isChosen ? '' : move.key, verdict: '', row: '' }, true);
  const areGone = rows.every(row => row.isDropped);
  const extent = [counted(rows.length, 'row'), rangeText(entries) || (areGone && 'removed')];
  return html('li', {}, html('button', { id: `move-${index}`, class: 'move', 'aria-pressed': isChosen,
                                         disabled: areGone ? '' : null, onclick: choose },
    html('span', { class: `kind ${tone}` }, kind),
    html('span', { class: 'what' }, html('b', {}, extent.filter(Boolean).join(', ')),
      ` ${names.slice(0, 3).join('; ')}${names.length > 3 ? '; …' : ''}`),
    html('span', { class: 'when' }, drawWhen(entries, timeline)),
    why.length > 0 && html('span', { class: 'why note' }, joined(why))));
}

function showMoves(timeline, rows, chosen) {
  const found = new Set(rows);
  const moves = movesOf(timeline).map(move => ({ ...move, entries: move.entries.filter(entry => found.has(entry.row)) }))
    .filter(move => move.entries.length > 0);
  // Drifts and the latest acceptance are in view however many rows are failing.
  const isGrave = move => GRAVE.includes(move.kind);
  const first = distinct([
    ...moves.filter(isGrave).slice(0, 5), ...moves.filter(move => !isGrave(move)).slice(0, 3),
    moves.find(move => move.kind === 'accepted'), moves.find(move => move.key === chosen?.key),
  ]).filter(Boolean);
  showInParts('moves', distinct([...first, ...moves]), first.length,
    move => drawMove(move, movesOf(timeline).findIndex(other => other.key === move.key), timeline, move.key === chosen?.key));
  byId('no-moves').hidden = moves.length > 0;
}
