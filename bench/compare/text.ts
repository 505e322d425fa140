import { score as evaluate } from '#karum';
import { type Contender, flags, type Measure, workPath, writeRows } from './context.js';
import { germanPools, sentences, spread, tablets, thinned } from './inputs.js';
import { karum } from './karum.js';
import { runPeer } from './peers.js';

const output = () => workPath('output.jsonl');
const peer = (name: string, run: () => Promise<Measure> | Measure): Contender[] => (flags.alone ? [] : [{ name, run }]);

/** Pools of `size` distinct texts: 20 systems' translations, then thinned copies of them. */
export function selectors(size: number, count: number, against: 'sacrebleu' | 'fastchrf'): Contender[] {
  const all = germanPools();
  const pools = Array.from({ length: count }, (_, i) => all[i % all.length]);
  const rows = pools.map(({ candidates }, pool) => ({
    candidates: Array.from({ length: size }, (_, i) => {
      const text = candidates[i % candidates.length];
      return i < candidates.length && pool < all.length ? text : thinned(text, pool * size + i);
    }),
  }));
  const input = writeRows('pools.jsonl', rows);
  const references = [pools.map(({ reference }) => reference)];
  const scored = async (measure: Measure) => ({ ...measure, score: (await evaluate(output(), { references })).score });
  const utility = against === 'sacrebleu' ? 'bleu-chrf' : 'chrf';
  return [
    { name: `Karum ${utility}`, run: () => scored(karum('select', input, '--utility', utility, '-o', output())) },
    ...peer(against, () => scored(runPeer({ peer: against, task: 'select', input, output: output() }))),
  ];
}

export function scorers(count: number): Contender[] {
  const pools = germanPools();
  const rows = Array.from({ length: count }, (_, i) => {
    const { candidates, reference } = pools[i % pools.length];
    return { translation: thinned(candidates[i % 19], i), reference: thinned(reference, -i) };
  });
  const system = writeRows(
    'system.jsonl',
    rows.map(({ translation }) => ({ translation })),
  );
  const references = writeRows(
    'references.jsonl',
    rows.map(({ reference }) => ({ translation: reference })),
  );
  const input = writeRows('both.jsonl', rows);
  const run = () => {
    const measure = karum('score', system, '--reference', references, '--json');
    return { ...measure, score: (JSON.parse(measure.stdout) as { score: number }).score };
  };
  return [
    { name: 'Karum', run },
    ...peer('sacrebleu', () => runPeer({ peer: 'sacrebleu', task: 'score', input, output: output() })),
  ];
}

export async function retrievers(count: number): Promise<Contender[]> {
  const known = await sentences('train');
  const pairs = Array.from({ length: count }, (_, i) => {
    const { source, reference } = known[i % known.length];
    return {
      source:
        i < known.length
          ? source
          : `${thinned(source, i)} ${known[(i * 7919 + 13 * Math.floor(i / known.length)) % known.length].source.split(' ', 3).join(' ')}`,
      translation: reference,
    };
  });
  const memory = writeRows('memory.jsonl', pairs);
  const input = writeRows('tablets.jsonl', spread(await tablets(), 8000 * flags.scale));
  return [
    {
      name: 'Karum',
      run: () => karum('translate', input, '--memory', memory, '--preset', 'raw', '--split', 'never', '-o', output()),
    },
    ...peer('scikit-learn', () => runPeer({ peer: 'sklearn', memory, input, output: output() })),
  ];
}
