import { existsSync } from 'node:fs';
import { collect, openPairs } from '#corpus';
import { align, type Aligned } from '#karum';
import { printRow, Skipped, workPath } from '../context.js';
import { news } from '../inputs.js';

type Pair = Pick<Aligned, 'source' | 'translation'>;

const linesInPassage = 5;

/** Joins each group of known pairs into one row, and prints the share that aligning gives back. */
async function printRecovered(name: string, known: Pair[][], model: string): Promise<void> {
  const joined = (pairs: Pair[], side: keyof Pair) => pairs.map((pair) => pair[side]).join(' ');
  const rows = known.map((pairs) => ({ source: joined(pairs, 'source'), translation: joined(pairs, 'translation') }));
  const parts = (await align(rows, { model })).filter(({ misfit }) => !misfit);
  const share = (isSame: (part: Pair, pair: Pair) => boolean) => {
    const found = known.flatMap((pairs, i) =>
      pairs.filter((pair) => parts.some((part) => part.row === i + 1 && isSame(part, pair))),
    );
    return `${((100 * found.length) / known.flat().length).toFixed(1)}%`;
  };
  printRow([
    name,
    String(known.flat().length),
    share((part, pair) => part.source === pair.source && part.translation === pair.translation),
    share((part, pair) => part.translation === pair.translation),
  ]);
}

/** The guide's held-out sentences were cut by a script. The news lines were translated one by one, so their pairs are true. */
export async function alignment(): Promise<void> {
  printRow(['Text', 'Pairs', 'With both sides the same', 'With the same translation'], true);
  const lines = news().map(({ source, reference }) => ({ source, translation: reference! }));
  const passages = Map.groupBy(lines, (_, i) => Math.floor(i / linesInPassage));
  await printRecovered('News', [...passages.values()], 't5-small-en-de');

  const path = workPath('guide/held-out.jsonl');
  if (!existsSync(path)) throw new Skipped('needs npm run bench:guide');
  const tablets = Map.groupBy(await collect(await openPairs(path, { idColumn: 'tablet' })), ({ id }) => id);
  await printRecovered('Old Assyrian', [...tablets.values()], workPath('guide/first'));
}
