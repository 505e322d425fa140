import { type Boundary, chopped, lastResort, splitter } from '../cut.js';
import { blankOut, spansMatching } from '../prose/spans.js';
import { logograms } from './atf.js';
import { closers, closingShapes, links, listHeads, namers, openers, prior, units } from './cues.js';
import { normalizeAkkadian } from './notation.js';

/** What a word contributes to the boundaries around it. */
interface Cue {
  /** The word as the tables of cues spell it. */
  key: string;
  closes: number;
  kind: 'number' | 'unit' | 'link' | 'word';
}

// A note such as `(3 broken lines)` or `<<a b>>` is one word, for all its spaces.
const word = /(?:\([^()]{0,40}\)|<<[^<>]{0,200}>>|\.(?: \.)+|\S)+/g;

// Aligned text misses many true boundaries, and a model suffers less from a needless cut than from a missed one.
const eagerness = 1;
const sentenceBytes = 80;
const lengthWeight = 0.5;
const listReach = 6;
// A model that is given half of a condition invents the other half.
const conditionWeight = 8;
const conditionReach = 20;

function readCue(raw: string): Cue {
  const text = normalizeAkkadian(raw);
  if (/(?:^|[-+])\d[\d./]*$|[¼-¾⅓-⅞]$/.test(text)) return { key: '#', closes: 0, kind: 'number' };
  const key = text
    .normalize('NFD')
    .replace(/[\u0300\u0301]|\.?\d+/g, '')
    .normalize('NFC');
  const closes =
    closers.get(key) ?? closingShapes.reduce((sum, [weight, shape]) => sum + (shape.test(key) ? weight : 0), 0);
  return { key, closes, kind: units.test(key) ? 'unit' : links.test(key) ? 'link' : 'word' };
}

// A corpus has few distinct words, and reading one is most of the work of splitting.
const known = new Map<string, Cue>();

function cueOf(raw: string): Cue {
  let cue = known.get(raw);
  if (!cue) {
    if (known.size >= 50_000) known.clear();
    known.set(raw, (cue = readCue(raw)));
  }
  return cue;
}

/** Whether the space before `words[i]` lies inside a quantity, a name with its patronym or a gap. */
function isBound(words: Cue[], i: number): boolean {
  const [previous, next] = [words[i - 1], words[i]];
  if (previous.kind === 'link' || next.kind === 'link' || previous.kind === 'number' || next.kind === 'unit')
    return true;
  // After a unit comes a smaller one or the goods, but a count of shekels may end a quantity.
  if (previous.kind === 'unit') {
    const ends = previous.key.startsWith('GIN') && next.kind === 'number' && words[i + 1]?.key !== 'ŠE';
    return !ends && (next.kind === 'number' || /^(KU\.|AN\.NA|URUDU)/.test(next.key));
  }
  return previous.key === '<gap>' && next.key === '<gap>';
}

function gainBefore(words: Cue[], i: number): number {
  if (isBound(words, i)) return lastResort / 10;
  const { key } = words[i];
  const listed = listHeads.has(key) && words.slice(Math.max(0, i - listReach), i).some((other) => other.key === key);
  const opens = listed ? -1 : (openers.get(`${key} ${words[i + 1]?.key}`) ?? openers.get(key) ?? 0);
  return prior + eagerness + opens + words[i - 1].closes + (namers.get(words[i - 2]?.key) ?? 0);
}

/** For each word, whether it lies after a condition's `šu-ma` and no later than the verb of its consequence. */
function withinConditions(words: Cue[]): boolean[] {
  let [verbsToCome, opened] = [0, 0];
  return words.map(({ key, closes }, i) => {
    if (listHeads.has(key) || i - opened > conditionReach) verbsToCome = 0;
    const isWithin = verbsToCome > 0 && key !== 'šu-ma';
    if (key === 'šu-ma') [verbsToCome, opened] = [2, i];
    else if (closes > 0) verbsToCome--;
    return isWithin;
  });
}

function boundariesOf(text: string, maxBytes: number): Boundary[] {
  const places: { at: number; inLogograms: boolean }[] = [];
  const words: Cue[] = [];
  // ATF's underscores enclose several words, and each must be read as if it had them.
  const enclosed = blankOut(text, spansMatching(text, logograms), '_');
  for (const { 0: raw, index } of text.matchAll(word)) {
    const cue = cueOf(enclosed[index] === '_' ? `_${raw.replaceAll('_', '')}_` : raw);
    // A mark that stands alone, such as a divider, stays with the word before it.
    if (cue.key === '') continue;
    places.push({ at: index, inLogograms: enclosed[index - 1] === '_' });
    words.push(cue);
  }
  const conditional = withinConditions(words);
  const boundaries = places.slice(1).map(({ at, inLogograms }, i) => ({
    at,
    gain: inLogograms ? lastResort / 10 : gainBefore(words, i + 1) - (conditional[i + 1] ? conditionWeight : 0),
  }));
  return chopped(text, boundaries, maxBytes);
}

export const tabletBoundaries = (text: string): Boundary[] =>
  boundariesOf(text, Infinity).filter(({ gain }) => gain > lastResort / 20);

/** Cuts a tablet, which has no punctuation, into pieces near a sentence's length where its formulas show clauses. */
export const splitTablet = splitter(
  boundariesOf,
  (bytes) => lengthWeight * (bytes / sentenceBytes + sentenceBytes / bytes - 2),
);
