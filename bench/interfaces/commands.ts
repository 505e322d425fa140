// Each command from outside, start-up included, beside the library's function for the same work.
import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { collect, openPairs } from '#corpus';
import { align, rate, score, select, train, translate, tune } from '#karum';
import { akkadianModel, Skipped } from '../compare/context.js';
import { dataPath, spread, thinned } from '../compare/inputs.js';
import { type Corpus, writeLines } from './corpus.js';
import type { Time } from './timing.js';

export type Case = (corpus: Corpus, time: Time) => Promise<void>;

/** Runs a command in the corpus's folder. `words` are parted by spaces, and the paths follow as they are. */
export function karum({ path, env }: Corpus, words: string, ...paths: string[]) {
  const args = [resolve('bin/karum.js'), ...words.split(' '), ...paths];
  return promisify(execFile)(process.execPath, args, { cwd: path(''), env: { ...process.env, ...env } });
}

/** A case of commands alone, each named for its first words. */
const commands =
  (linesOf: (corpus: Corpus) => Record<string, string>): Case =>
  async (corpus, time) => {
    for (const [name, rest] of Object.entries(linesOf(corpus)))
      await time(`karum ${name}`, () => karum(corpus, `${name} ${rest}`.trim()));
  };

const withModel = (corpus: Corpus, words: string) =>
  karum(corpus, `${words} --preset akkadian --model`, resolve(akkadianModel()));
const modelOptions = ({ path }: Corpus) =>
  ({ model: akkadianModel(), preset: 'akkadian', store: path('library') }) as const;

export const commandCases: Record<string, Case> = {
  start: commands(() => ({ '--help': '', doctor: '', 'models list': '' })),
  async models(corpus, time) {
    await time('karum models add', () => karum(corpus, 'models add added --preset akkadian', resolve(akkadianModel())));
    await time('karum models pull (a folder)', () => karum(corpus, 'models pull added'));
  },
  async translate(corpus, time) {
    const rows = corpus.rows.slice(0, corpus.modelRows);
    const few = await writeLines(corpus.path('few.jsonl'), rows);
    await time('karum translate (model)', () => withModel(corpus, 'translate few.jsonl --recipe greedy -o out.csv'));
    await time('translate() (model)', () => translate(few, { ...modelOptions(corpus), recipe: 'greedy' }));
  },
  async memory(corpus, time) {
    const fromMemory = 'translate pairs.jsonl --preset akkadian -o out.csv --memory';
    const known = resolve(dataPath('akkadian/sentences-train.csv'));
    await time('karum translate --memory', () => karum(corpus, fromMemory, known));
  },
  files: commands(() => ({ normalize: 'pairs.jsonl --preset akkadian -o out.csv', inspect: 'pairs.jsonl' })),
  async score(corpus, time) {
    const rows = corpus.rows.map(({ id, translation }, i) => ({ id, translation: thinned(translation, i) }));
    await writeLines(corpus.path('system.jsonl'), rows);
    await time('karum score', () => karum(corpus, 'score system.jsonl --reference pairs.jsonl'));
    const compared = 'score system.jsonl --reference pairs.jsonl --baseline pairs.jsonl';
    await time('karum score --baseline', () => karum(corpus, compared));
    const texts = rows.map(({ translation }) => translation);
    await time('score()', () => score(texts, { references: [corpus.references] }));
  },
  async select(corpus, time) {
    const pools = corpus.references.map((text, row) => [0, 1, 2, 3].map((i) => thinned(text, 4 * row + i)));
    await writeLines(
      corpus.path('pools.jsonl'),
      pools.map((candidates) => ({ candidates })),
    );
    await time('karum select', () => karum(corpus, 'select pools.jsonl -o out.jsonl'));
    await time('select()', () => pools.forEach((pool) => select(pool)));
  },
  async tune(corpus, time) {
    if (corpus.rows.length > 20_000) throw new Skipped('it takes a job of up to 20,000 rows');
    await time('karum tune', () => karum(corpus, `tune ${corpus.job}`));
    await time('tune()', () => tune(corpus.job, { store: corpus.store }));
  },
  async label(corpus, time) {
    const { rows, path, job } = corpus;
    const [human, names] = ['sentences-dev', 'onomasticon'].map((name) => resolve(dataPath(`akkadian/${name}.csv`)));
    const pairs = `label pairs ${job} --preset akkadian -o out.jsonl --exclude`;
    await time('karum label pairs', () => karum(corpus, pairs, human));
    const synthesize = `label synthesize --formulas ${rows.length} --human pairs.jsonl -o out.jsonl --names`;
    await time('karum label synthesize', () => karum(corpus, synthesize, names));
    const stages = `label stages ${job} --preset akkadian -o sets --human`;
    await time('karum label stages', () => karum(corpus, stages, human));
    await writeLines(
      path('tablets.jsonl'),
      rows.map(({ id, source }, i) => ({ id, source, label: `Kt 94/k ${i}` })),
    );
    await writeLines(
      path('cited.jsonl'),
      rows.map(({ translation }, i) => ({ reference: `kt94k ${i}`, translation })),
    );
    await time('karum label recover', () =>
      karum(corpus, 'label recover cited.jsonl --corpus tablets.jsonl -o out.jsonl'),
    );
  },
  async rate(corpus, time) {
    const few = await writeLines(corpus.path('few.jsonl'), corpus.rows.slice(0, corpus.modelRows));
    await time('karum rate (model)', () => withModel(corpus, 'rate few.jsonl -o out.jsonl'));
    await time('rate() (model)', () => rate(few, modelOptions(corpus)));
  },
  async align(corpus, time) {
    const all = await collect(await openPairs(dataPath('akkadian/train.csv')));
    // A tablet has several sentences, and each is rated in several ways.
    const rows = spread(all, Math.ceil(corpus.modelRows / 10)).map(({ source, translation }) => ({
      source,
      translation,
    }));
    await writeLines(corpus.path('long.jsonl'), rows);
    await time('karum align (model)', () => withModel(corpus, 'align long.jsonl -o out.jsonl'));
    await time('align() (model)', () => align(rows, modelOptions(corpus)));
  },
  async train(corpus, time) {
    const steps = 'train pairs.jsonl --steps 2 --batch-size 4 --validation none';
    await time('karum train --new, 2 steps', () => karum(corpus, `${steps} --new tiny -o new`));
    await time('karum train --model, 2 steps', () => withModel(corpus, `${steps} -o tuned`));
    const options = { ...modelOptions(corpus), steps: 2, batchSize: 4, validation: 'none' };
    await time('train(), 2 steps', () => train([corpus.pairs], { ...options, output: corpus.path('tuned-too') }));
  },
  jobs: commands(({ job, otherJob }) => ({
    'jobs list': '',
    'jobs status': job,
    'jobs results': `${job} -o out.csv`,
    'jobs select': `${otherJob} --utility bleu`,
    'jobs retry': job,
    'storage show': '',
    'storage free --dry-run': '--jobs-older-than 0',
  })),
};
