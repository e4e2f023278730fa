// Numbers and runs as text.
const NONE = '–';

function timeText(seconds, digits = 4) {
  if (!seconds) return NONE;
  const [unit, size] = [['s', 1], ['ms', 1e-3], ['µs', 1e-6]].find(u => seconds >= u[1] * 0.99995) || ['ns', 1e-9];
  const value = seconds / size;
  return `${value >= 1000 ? Math.round(value) : value.toPrecision(digits)} ${unit}`;
}

function changeText(change) {
  if (change === null) return NONE;
  const percent = Math.abs(100 * change).toFixed(1);
  return `${change < 0 && percent !== '0.0' ? '−' : '+'}${percent}%`;
}

function rateText(rate) {
  const power = Math.max(0, Math.min(5, Math.floor(Math.log10(rate) / 3 + 1e-9)));
  return `${Number((rate / 1000 ** power).toPrecision(3))}${['', 'k', 'M', 'G', 'T', 'P'][power]}`;
}

const factorText = factor => (factor ? `${factor.toFixed(2)}×` : NONE);
const shareText = share => (share ? `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%` : NONE);
const sizeText = size => (size >= 1024 && Number.isInteger(Math.log2(size)) ? `2^${Math.log2(size)}` : String(size));
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const joined = (...parts) => parts.flat().filter(Boolean).join(' · ');
const dayOf = run => run.date.slice(0, 10);
const minuteOf = run => `${dayOf(run)} ${run.date.slice(11, 16)} UTC`;
const revisionOf = run => html('code', {}, run.revision);
const cutRevision = (run, hash) => html('code', { title: run.revision }, run.revision.replace(hash, '$1'));
const shortRevisionOf = run => cutRevision(run, /([0-9a-f]{8})[0-9a-f]{4,}/);
// CI's variables give whole hashes.
const usualRevisionOf = run => cutRevision(run, /([0-9a-f]{12})[0-9a-f]{28,}/);

// Without a revision to tell them apart, two runs go by their numbers.
function spanOf(from, to, drawRevision = revisionOf) {
  const nameOf = run => (from.revision === to.revision ? `run ${run.id}` : drawRevision(run));
  return [nameOf(from), ' → ', nameOf(to)];
}
