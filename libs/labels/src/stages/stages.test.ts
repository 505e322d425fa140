import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { collect, openTable } from '#corpus';
import { scratchFolder } from '../../../../test/support/checkpoints.js';
import { fileOf } from '../../../../test/support/jobs.js';
import { runOfFile } from '../pseudo/run-file.js';
import { SeededRandom } from '../synthetic/random.js';
import { writeStages } from './stages.js';

const signs = 'ba du ha ki lu ma ni pu ra šu ta zi'.split(' ');
function sentence(key) {
  const random = new SeededRandom(key);
  return Array.from({ length: 6 }, () => [0, 1, 2].map(() => random.pick(signs)).join('-')).join(' ');
}
const parts = (n) => [sentence([n, 0]), `${sentence([n, 1])} 5 GÍN`, 'IGI ku-li-a'];
const english = (n) => `Text ${'abcdefghij'[n]}: 5 shekels, before Kuliya.`;
const tablets = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const pairsFile = (line) => fileOf('pairs.csv', `oare_id,source,target\n${tablets.map(line).join('\n')}\n`);
const train = pairsFile((n) => `t${n},${parts(n).join(' ')},"${english(n)}"`);
// The same tablets under other ids, in another notation and with other translations.
const copies = pairsFile((n) => `c${n},${parts(n).join(' ').replaceAll('h', 'ḫ').replaceAll('š', 'sz')},A copy: 5`);

const segment = (source, corrected?) => ({ source, translation: source, confidence: 0.5, flags: [], corrected });
const rows = [
  ...tablets.flatMap((n) => [
    { id: `t${n}`, segments: [segment(sentence([n, 'rest']))] },
    { id: `envelope${n}`, segments: parts(n).map((source) => segment(source, n % 2 === 0)) },
  ]),
  { id: 'new', segments: [segment(sentence('model')), segment(sentence('person'), true)] },
];
const run = { provenance: { job: 'j1', models: 'tiny|one', recipe: 'mbr' }, rows: () => [rows] };

async function stage(options = {}, runs = [run]) {
  const defaults = { output: scratchFolder(), format: 'jsonl', validation: 0.3, seed: 0, formulas: 20, variants: 2 };
  const all = { ...defaults, inDomain: [train], human: [copies], names: 'examples/labels/names.csv', ...options };
  const { splits } = await writeStages(runs, all);
  const read = async ({ split }) => [split, await collect(await openTable(join(all.output, `${split}.${all.format}`)))];
  return { output: all.output, ...Object.fromEntries(await Promise.all(splits.map(read))) };
}
const valuesOf = (pairs, field) => new Set(pairs.map((pair) => pair[field]));

describe('staged sets', () => {
  it.each([0, 1, 2])('hold nothing of a validation tablet, under any id or origin (seed %i)', async (seed) => {
    const { stage1, stage2, stage3, validation } = await stage({ seed });
    expect(validation).toHaveLength(3);
    for (const { tablet } of validation) {
      const n = Number(tablet.slice(1));
      const leaks = (pair) =>
        [tablet, `c${n}`, `envelope${n}`].includes(pair.tablet) || pair.source.includes(sentence([n, 0]));
      expect([...stage1, ...stage2, ...stage3].filter(leaks)).toEqual([]);
    }
    expect(stage3.filter(({ tablet }) => tablet.startsWith('t'))).toHaveLength(7);
  });

  it.each(['jsonl', 'parquet'])('put each origin in its stages, as %s', async (format) => {
    const { stage1, stage2, stage3 } = await stage({ format });
    expect(valuesOf(stage1, 'origin')).toEqual(new Set(['human', 'model', 'variant', 'synthetic']));
    expect(valuesOf([...stage2, ...stage3], 'origin')).toEqual(new Set(['human']));
    expect(stage1).toEqual(expect.arrayContaining(stage2));
    expect(stage2).toEqual(expect.arrayContaining(stage3));
    expect([stage2, stage3].map((pairs) => valuesOf(pairs, 'translation').has('A copy: 5'))).toEqual([true, false]);
    expect(stage3).toContainEqual(expect.objectContaining({ source: sentence('person'), job: 'j1' }));
  });

  it('keep an excluded set out of validation too', async () => {
    const exclude = [
      fileOf(
        'test.txt',
        tablets
          .slice(2)
          .map((n) => sentence([n, 0]))
          .join('\n'),
      ),
    ];
    const { stage3, validation } = await stage({ exclude }, []);
    expect(valuesOf([...stage3, ...validation], 'tablet')).toEqual(new Set(['t0', 't1']));
  });

  it('are the same for the same seed, write confidences as decimals, and say what a model made', async () => {
    const [first, second] = [await stage(), await stage()];
    const read = ({ output }, name) => readFileSync(join(output, name), 'utf8');
    expect(read(first, 'stage1.jsonl')).toBe(read(second, 'stage1.jsonl'));
    expect(read(first, 'stage2.jsonl')).toContain('"confidence":1.0,');
    expect(read(first, 'README.md')).toMatch(/made by a model[^]*\| j1 \| tiny\\\|one \| mbr \|/);
  });

  it("replace an earlier set whole, and never a user's files", async () => {
    const { output } = await stage();
    await stage({ output, format: 'parquet', validation: 0 });
    expect(readdirSync(output)).toEqual(['README.md', 'stage1.parquet', 'stage2.parquet', 'stage3.parquet']);
    await expect(stage({ output, human: [join(output, 'stage2.parquet')] })).rejects.toThrow(/replace the input/);
    writeFileSync(join(output, 'README.md'), 'Mine');
    await expect(stage({ output })).rejects.toThrow(/did not write/);
  });

  it('refuse machine-made pairs as human ones, and variants from a file', async () => {
    const stage1 = join((await stage()).output, 'stage1.jsonl');
    await expect(stage({ human: [stage1] })).rejects.toThrow(/holds model pairs/);
    await expect(stage({}, [await runOfFile(stage1)])).rejects.toThrow(/variants come from --names/);
  });

  it('refuse to leave nothing to train on', async () => {
    await expect(stage({ exclude: [copies] })).rejects.toThrow(/none is left to train on/);
  });
});
