// The tuning searches: for each, its best variants, and the scores along each parameter.
const scoreText = score => (score === null ? '–' : score.toFixed(3));

// `points` have a `score`, a `value`, and `isDropped`. Scores far below base share the lowest line.
// `effect` has each value's best score. A source's base has no value.
function parameterChart(definition, baseValue, points, effect) {
  const box = { left: 42, right: 272, top: 8, bottom: 132 };
  const values = [...new Set([baseValue ?? [], Object.keys(effect).map(Number), points.map(point => point.value)].flat())].sort((a, b) => a - b);
  const scores = [...Object.values(effect), ...points.map(point => point.score)];
  const [low, high] = [Math.max(0.7, Math.min(0.98, ...scores)), Math.max(1.02, ...scores)];
  const x = value => scale(-0.5, values.length - 0.5, box.left, box.right)(values.indexOf(value));
  const y = score => scale(low, high, box.bottom, box.top)(Math.max(low, score));
  const bestScores = values.filter(value => value in effect).map(value => [x(value), y(effect[value])]);
  const ticks = thinned(values, 5)
    .map(value => label(x(value), box.bottom + 16, 'middle', value > 9999 ? sizeText(value) : String(value)));
  return html('figure', {},
    html('figcaption', {}, html('b', {}, definition), baseValue !== undefined && ` base ${baseValue}`),
    svg('svg', { class: 'native', viewBox: '0 0 290 154', role: 'img', 'aria-label': `Scores by ${definition}` },
      [low, high].flatMap(score => gridLine(box, y(score), score.toFixed(2))),
      levelLine(box, y(1)), ticks,
      points.map(point => dot(x(point.value), y(point.score), point.isDropped ? 'dropped' : 'timed')),
      polyline(bestScores), baseValue !== undefined && dot(x(baseValue), y(1), 'baseline', 'base')));
}

function drawVariant(variant) {
  const figure = (title, score, where) => fill(cell(title, 'figure', scoreText(score)), { title: where }, []);
  const kind = variant.state === 'confirmed' ? 'faster' : variant.score === null ? 'failed' : '';
  return html('tr', {},
    html('td', { class: `verdict ${kind}` }, variant.state),
    html('td', { class: 'name' }, variant.label, variant.message && html('div', { class: 'note' }, variant.message)),
    figure('Score', variant.score), figure('Worst', variant.worst, variant.worst_case),
    figure('Best', variant.best, variant.best_case));
}

function drawScores(search) {
  const charts = Object.entries(search.effects).map(([definition, effect], i) => parameterChart(definition, search.base[definition],
    search.sample.filter(([, , values]) => values !== 'TUNE_BASE=1')
      .map(([score, isDropped, values]) => ({ score, isDropped, value: Number(values.split(/[=,]/)[2 * i + 1]) })), effect));
  return [
    html('p', { class: 'note' }, `${search.toolkit} · revision ${search.revision} · ${search.cases.length} cases · `,
      'the line joins the best scores; faint variants were dropped early, and are scored on the cases that they ran'),
    html('div', { class: 'charts' }, charts),
    html('table', {},
      html('thead', {}, html('tr', {}, html('th', {}, 'State'), html('th', {}, 'Variant'),
        ['Score', 'Worst', 'Best'].map(name => html('th', { class: 'figure' }, name)))),
      html('tbody', {}, [...search.variants, ...search.failures].map(drawVariant))),
  ];
}

function drawSearch(search, startsOpen) {
  const [first] = search.variants;
  const isGain = search.verdict === 'confirmed';
  const details = html('details', {}, html('summary', {},
    html('b', {}, `${search.kernel} ${search.type}`), ` on ${search.device}: `,
    html('span', { class: isGain ? 'faster' : '' }, isGain ? `${scoreText(first.score)}× base` : search.verdict),
    isGain && first.interval && ` (99% interval: ${first.interval.map(scoreText).join(' to ')})`,
    html('span', { class: 'note' }, ` ${Object.entries(search.counts).map(([state, count]) => `${count} ${state}`).join(', ')}`)));
  const draw = () => details.children.length === 1 && details.append(...drawScores(search));
  details.ontoggle = draw;
  details.open = startsOpen;
  if (startsOpen) draw();
  return details;
}
