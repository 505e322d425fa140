import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { collect, openRows } from '#corpus';
import { score as evaluate } from '#karum';
import { builtInRecipes, type Recipe, recipeSchema } from '#schemas';
import { widthOf } from '#search';
import { akkadianModel, type Contender, flags, type Measure, threads, workPath, writeRows } from './context.js';
import {
  type Example,
  news,
  randomSources,
  randomWords,
  sentences,
  shapedModel,
  spread,
  subwordModel,
  type SubwordShape,
} from './inputs.js';
import { karum } from './karum.js';
import { runPeer, tune, type Tuning } from './peers.js';

export interface Workload {
  name: string;
  model: string;
  prefix: string;
  examples: Example[];
  recipe: Recipe;
  /** Batch sizes for the peers to try, the likeliest first. */
  batches: number[];
  /** Tokens that the model forces, which a peer must be told. */
  forced?: string[];
}

const onGpu = flags.device !== 'cpu';
const limits = { maxNewTokens: 256 };
const pool = { ...limits, searches: builtInRecipes['deep-past'].searches };

export function t5Small(name: string, examples: Example[], recipe: object = pool): Workload {
  const full = recipeSchema.parse({ ...limits, ...recipe });
  const batches = widthOf(full.searches) > 1 ? [16, 8, 32] : [64, 32, 128];
  return {
    name,
    model: 'google-t5/t5-small',
    prefix: 'translate English to German: ',
    examples,
    recipe: full,
    batches,
  };
}

export async function akkadianTiny(): Promise<Workload> {
  const model = akkadianModel();
  const prefix = 'translate Akkadian to English: ';
  return {
    name: 'akkadian',
    model,
    prefix,
    examples: await sentences('dev'),
    recipe: recipeSchema.parse(pool),
    batches: [8, 4, 16],
  };
}

export async function byt5(shape: 'small' | 'base' | 'xl', count: number): Promise<Workload> {
  const recipe = recipeSchema.parse({ ...pool, minNewTokens: limits.maxNewTokens });
  const examples = randomSources(Math.ceil(count * flags.scale));
  const batches = onGpu ? [256, 128] : [examples.length / 2];
  return { name: shape, model: await shapedModel(shape), prefix: '', examples, recipe, batches };
}

export async function subwords(shape: SubwordShape, kind: 'beam' | 'mbr', count: number): Promise<Workload> {
  const recipe = recipeSchema.parse({ ...(kind === 'beam' ? builtInRecipes.beam : pool), maxNewTokens: 24 });
  const examples = randomWords(Math.ceil(count * flags.scale));
  const batches = kind === 'beam' ? [32, 16, 64] : [Math.min(16, Math.ceil(examples.length / 2)), 8];
  return { name: `${kind}-${shape}`, model: await subwordModel(shape), prefix: '', examples, recipe, batches };
}

/** Passages of four news lines, with bart-large-cnn's greedy float32 output as their references. */
export async function bartAgreement(count: number): Promise<Workload> {
  const lines = news().map(({ source }) => source);
  const starts = spread([...lines.keys()].slice(0, -4), Math.ceil(count * flags.scale));
  const examples = starts.map((i) => ({ source: lines.slice(i, i + 4).join(' ') }));
  const recipe = recipeSchema.parse({ ...builtInRecipes.greedy, maxNewTokens: 32 });
  const work = {
    name: 'bart',
    model: 'facebook/bart-large-cnn',
    prefix: '',
    examples,
    recipe,
    batches: [16],
    forced: ['<s>'],
  };
  await karumTranslating(work, 'float32').run();
  const outputs = await collect(await openRows(workPath('karum.csv'), { textColumn: 'translation' }));
  return { ...work, examples: examples.map((example, i) => ({ ...example, reference: outputs[i].text })) };
}

async function scored(measure: Measure, output: string, { examples }: Workload): Promise<Measure> {
  if (examples[0].reference === undefined) return measure;
  return {
    ...measure,
    score: (await evaluate(output, { references: [examples.map(({ reference }) => reference!)] })).score,
  };
}

export function karumTranslating(work: Workload, precision?: string): Contender {
  const output = workPath('karum.csv');
  const recipe = workPath('recipe.json');
  const translate = (examples: Example[], changes = {}) => {
    writeFileSync(recipe, JSON.stringify({ ...work.recipe, ...changes }));
    const options = {
      model: work.model,
      prefix: work.prefix,
      recipe,
      output,
      preset: 'raw',
      split: 'never',
      device: flags.device,
      precision,
    };
    const args = Object.entries(options).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, value]));
    return karum('translate', writeRows('input.jsonl', examples), ...args);
  };
  // Converts the model, as the peers' is converted before their clock starts.
  const { peakBytes } = translate([{ source: 'a' }], { minNewTokens: 0, maxNewTokens: 1 });
  console.error(`${work.name}: converting and loading peaked at ${(peakBytes / 1e6).toFixed(0)} MB`);
  return { name: `Karum ${precision ?? flags.device}`, run: () => scored(translate(work.examples), output, work) };
}

export function peerTranslating(peer: 'ctranslate2' | 'transformers', precision: string, work: Workload): Contender {
  const { model, prefix, recipe, examples, batches } = work;
  const output = workPath('peer.jsonl');
  const converted = workPath(`ctranslate2-${basename(model)}-${precision}`);
  const device = onGpu ? 'cuda' : 'cpu';
  const run = (tuning: Tuning, rows: Example[]) =>
    runPeer({
      peer,
      model,
      converted,
      precision,
      device,
      prefix,
      forced: work.forced ?? [],
      recipe,
      threads,
      tuning,
      output,
      input: writeRows('input.jsonl', rows),
    });
  const splits = peer === 'ctranslate2' && !onGpu;
  const knobs = [
    splits ? [{ env: { CT2_USE_EXPERIMENTAL_PACKED_GEMM: '1' } }] : [],
    batches.slice(1).map((batch) => ({ batch })),
    splits ? [{ lanes: 1, batch: 2 * batches[0] }] : [],
  ];
  const trial = spread(examples, Math.max(examples.length / 3, 2 * batches[0]));
  // Transformers has one lane, and on a CPU it is quickest with all of these few sources at once.
  const start = { batch: splits || onGpu ? batches[0] : examples.length, lanes: splits ? threads : 1 };
  const tuning = tune(`${work.name}-${peer}-${device}`, start, knobs, (tried) => run(tried, trial).generationSeconds!);
  return {
    name: `${peer === 'ctranslate2' ? 'CTranslate2' : 'Transformers'} ${precision}`,
    run: () => scored(run(tuning, examples), output, work),
    once: peer === 'transformers' && !onGpu,
  };
}

/** Karum and its peers on one workload. A model with references is also run once in float32, for its score. */
export function translators(work: Workload, withTransformers = onGpu): Contender[] {
  const own = karumTranslating(work, onGpu ? undefined : 'int8');
  if (flags.alone) return [own];
  const pair = [own, peerTranslating('ctranslate2', onGpu ? 'bfloat16' : 'int8', work)];
  if (flags.brief) return pair;
  return [
    ...pair,
    ...(withTransformers ? [peerTranslating('transformers', onGpu ? 'bfloat16' : 'float32', work)] : []),
    ...(work.examples[0].reference ? [{ ...karumTranslating(work, 'float32'), once: true }] : []),
  ];
}
