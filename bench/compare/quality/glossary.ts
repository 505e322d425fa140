import { printRow, writeRows } from '../context.js';
import { type Example, news, spread } from '../inputs.js';
import { score, translate } from './run.js';

/** The terms are the pairs of long words that nearly always come together, in a source and its reference. */
export async function glossary(): Promise<void> {
  const model = ['--model', 't5-small-en-de'];
  const wordsIn = (text: string) => text.match(/(?<![\p{L}-])\p{L}{6,}(?![\p{L}-])/gu) ?? [];
  const all = news();
  const linesWith = (side: 'source' | 'reference') => {
    const lines = new Map<string, Set<number>>();
    for (const [i, example] of all.entries())
      for (const word of wordsIn(example[side]!)) lines.set(word, (lines.get(word) ?? new Set<number>()).add(i));
    return lines;
  };
  const [english, german] = [linesWith('source'), linesWith('reference')];
  const dice = (a: Set<number>, b: Set<number>) =>
    (2 * [...a].filter((line) => b.has(line)).length) / (a.size + b.size);
  const terms = new Map<string, string>();
  for (const [source, lines] of english) {
    if (lines.size < 3) continue;
    const partners = wordsIn(all[[...lines][0]].reference!).filter(
      (word) => word !== source && dice(lines, german.get(word)!) >= 0.8,
    );
    if (partners.length === 1) terms.set(source, partners[0]);
  }
  const termsIn = ({ source }: Example) => wordsIn(source).flatMap((word) => terms.get(word) ?? []);
  const examples = spread(
    all.filter((one) => termsIn(one).length > 0 && termsIn(one).every((term) => one.reference!.includes(term))),
    200,
  );
  const file = writeRows(
    'terms.jsonl',
    [...terms].map(([source, translation]) => ({ source, translation })),
  );
  const wanted = examples.flatMap(termsIn).length;
  printRow([`${examples.length} lines`, `Of ${wanted} terms`, 'Score', 'Paired interval', 'Seconds'], true);
  const runs = { Without: translate(examples, ...model), With: translate(examples, ...model, '--glossary', file) };
  for (const [name, { texts, seconds }] of Object.entries(runs)) {
    const found = examples.flatMap((one, i) =>
      termsIn(one).filter((term) => texts[i].toLowerCase().includes(term.toLowerCase())),
    );
    const result = await score(texts, examples, runs.Without.texts);
    const interval = result.baseline!.differenceInterval.score.map((bound) => bound.toFixed(1)).join(' to ');
    printRow([name, String(found.length), result.score.toFixed(2), interval, seconds.toFixed(1)]);
  }
}
