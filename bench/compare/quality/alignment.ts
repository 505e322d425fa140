import { existsSync } from 'node:fs';
import { collect, openPairs, type Pair } from '#corpus';
import { align, type Aligned } from '#karum';
import { printRow, Skipped, workPath } from '../context.js';

/** The guide's held-out sentences, joined into their tablets and aligned by its first model. Run the guide first. */
export async function alignment(): Promise<void> {
  const path = workPath('guide/held-out.jsonl');
  if (!existsSync(path)) throw new Skipped('needs npm run bench:guide');
  const tablets = Map.groupBy(await collect(await openPairs(path, { idColumn: 'tablet' })), ({ id }) => id);
  const known = [...tablets.values()];
  const joined = (pairs: Pair[], side: 'source' | 'translation') => pairs.map((pair) => pair[side]).join(' ');
  const rows = known.map((pairs) => ({ source: joined(pairs, 'source'), translation: joined(pairs, 'translation') }));
  const parts = (await align(rows, { model: workPath('guide/first') })).filter(({ misfit }) => !misfit);
  const share = (isSame: (part: Aligned, pair: Pair) => boolean) => {
    const found = known.flatMap((pairs, i) =>
      pairs.filter((pair) => parts.some((part) => part.row === i + 1 && isSame(part, pair))),
    );
    return `${((100 * found.length) / known.flat().length).toFixed(1)}%`;
  };
  printRow(['Pairs', 'With both sides the same', 'With the same translation'], true);
  printRow([
    String(known.flat().length),
    share((part, pair) => part.source === pair.source && part.translation === pair.translation),
    share((part, pair) => part.translation === pair.translation),
  ]);
}
