// The table of rows, its order, and which rows are open.
const byName = new Intl.Collator('en', { numeric: true }).compare;

// The run since which the row has been as it is.
const sinceOf = row => row.onset?.bad ?? row.firstFailure ?? row.drift?.from ?? row.accepted?.run;

// A first click puts the largest on top where a column `descends`. An optional one needs a value.
const COLUMNS = [
  { key: 'verdict', title: 'Verdict', value: row => row.place },
  { key: 'name', title: 'Row', value: row => row.name },
  { key: 'baseline', title: 'Baseline', value: row => row.base_seconds, text: timeText, descends: true },
  { key: 'latest', title: 'Latest', value: row => row.new_seconds, text: timeText, descends: true },
  { key: 'change', title: 'Change', value: row => row.change, text: changeText, descends: true },
  { key: 'speedup', title: 'Speed-up', value: row => row.speedup, text: factorText, isOptional: true },
  { key: 'floor', title: 'Of floor', value: row => row.floorShare, text: shareText, isOptional: true },
  { key: 'since', title: 'Since', value: sinceOf, descends: true, isOptional: true },
];

const hasValue = value => value !== null && value !== undefined;

function orderOf(address) {
  const sort = address.get('sort') || '';
  const column = COLUMNS.find(({ key }) => key === sort.replace(/^-/, ''));
  return { column: column || COLUMNS[0], descends: Boolean(column) && sort[0] === '-' };
}

// Rows without a value come last either way.
function sortRows(rows, { column, descends }) {
  return [...rows].sort((a, b) => {
    const [left, right] = [column.value(a), column.value(b)];
    if (!hasValue(left) || !hasValue(right)) return hasValue(right) - hasValue(left);
    return (descends ? -1 : 1) * (typeof left === 'string' ? byName(left, right) : left - right);
  });
}

function drawHeading(column, order) {
  const isChosen = column === order.column;
  const descends = isChosen ? !order.descends : column.descends;
  const direction = order.descends ? 'descending' : 'ascending';
  const onclick = () => change({ sort: `${descends ? '-' : ''}${column.key}` });
  return html('th', { class: column.text ? 'figure' : null, 'aria-sort': isChosen ? direction : null },
    html('button', { id: `sort-${column.key}`, onclick }, column.title));
}

function drawSince(row, { runs }) {
  if (row.onset) return spanOf(runs[row.onset.good], runs[row.onset.bad], shortRevisionOf);
  return hasValue(sinceOf(row)) && shortRevisionOf(runs[sinceOf(row)]);
}

function drawNotes(row, { runs, latest }) {
  const { accepted, drift } = row;
  const run = runs[row.run];
  return [
    drift && html('div', { class: 'note drifted' }, `drifted by ${changeText(drift.change)} since ${dayOf(runs[drift.from])}`),
    accepted && html('div', { class: 'note accepted' },
      `accepted${accepted.change === null ? '' : ` ${changeText(accepted.change)}`}${accepted.note && `: ${accepted.note}`}`),
    [!(accepted && row.note?.startsWith('accepted')) && row.note, row.unverified && 'unverified',
      run !== latest && `as of run ${run.id}, ${dayOf(run)}`]
      .filter(Boolean).map(note => html('div', { class: 'note' }, note)),
  ];
}

function drawRow(row, timeline, columns, open) {
  const button = html('button', { id: `row-${row.place}` }, row.name);
  const content = html('td', { colspan: columns.length + 1 });
  const detail = html('tr', { class: 'detail' }, content);
  const show = () => {
    detail.hidden = !open.has(row.id);
    button.setAttribute('aria-expanded', !detail.hidden);
    if (!detail.hidden && !content.firstChild) content.append(drawDetail(row, timeline));
  };
  const toggle = event => {
    // Whoever marks a revision to copy it does not want the row to move.
    if (event.target !== button && !getSelection().isCollapsed) return;
    if (!open.delete(row.id)) open.add(row.id);
    // An empty name says that all are closed, the gravest too.
    writeAddress({ row: open.size > 0 ? [...open] : [''], ...(report.timelines.length > 1 && { timeline: timeline.name }) });
    show();
  };
  show();
  const figure = ({ key, title, value, text }) =>
    cell(title, `figure ${key === 'change' && row.change !== null ? row.verdict : ''}`, text(value(row)));
  return [html('tr', { class: 'row', onclick: toggle },
    html('td', { class: `verdict ${row.standing}` }, row.standing),
    html('td', { class: 'name' }, button, drawNotes(row, timeline)),
    columns.filter(column => column.text).map(figure),
    columns.at(-1).key === 'since' && cell('Since', 'since', drawSince(row, timeline)),
    html('td', { class: 'trend' }, sparkline(row, timeline))), detail];
}

function summaryOf(rows, timeline) {
  const speedups = rows.filter(row => row.role === 'native' && row.speedup).map(row => row.speedup);
  const mean = Math.exp(speedups.reduce((sum, speedup) => sum + Math.log(speedup), 0) / speedups.length);
  return joined(`${rows.length} of ${timeline.rows.length}`, speedups.length > 1 &&
    `native's speed-up: geometric mean ${factorText(mean)}, slowest ${factorText(Math.min(...speedups))}`);
}

function showRows(timeline, address, unsorted) {
  const order = orderOf(address);
  const rows = sortRows(unsorted, order);
  const columns = COLUMNS.filter(column => !column.isOptional || timeline.rows.some(row => hasValue(column.value(row))));
  const opensFirst = rows.length === 1 || GRAVE.includes(rows[0]?.verdict) && order.column === COLUMNS[0];
  const open = new Set(address.has('row') ? address.getAll('row').filter(Boolean) : opensFirst ? [rows[0].id] : []);
  replace('headings', columns.map(column => drawHeading(column, order)), html('th', { class: 'trend' }, 'History'));
  byId('row-summary').textContent = summaryOf(rows, timeline);
  // An open row from far down the table joins its first part.
  const count = Math.min(30, Math.max(8, rows.filter(row => GRAVE.includes(row.verdict)).length + 2));
  const first = rows.filter((row, i) => i < count || open.has(row.id));
  showInParts('rows', distinct([...first, ...rows]), first.length, row => drawRow(row, timeline, columns, open));
  byId('no-rows').hidden = rows.length > 0;
}
