import { fileOf } from './jobs.js';

const words = ['tin', 'wool', 'silver', 'copper', 'barley', 'oil', 'salt', 'gold'];

/** A task that a tiny model begins to learn in a few dozen steps: two words become one, in capitals. */
export function pairsFile(count = 64, name = 'pairs.csv') {
  const rows = Array.from({ length: count }, (_, i) => {
    const [first, second] = [words[i % 8], words[(i >> 3) % 8]];
    return `t${i >> 1},${first} ${second},${first.toUpperCase()} sent`;
  });
  return fileOf(name, `tablet,source,translation\n${rows.join('\n')}\n`);
}
