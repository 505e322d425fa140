// `npm run bench:training -- [CASE ...] [flags]`: the same steps in Karum and in PyTorch. See docs/reference/performance.md.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { fetchModel, findManifest, loadTokenizer, pinModel } from '#checkpoint';
import { akkadianModel, flags, type Measure, printRow, runCases, threads, workPath, writeRows } from './context.js';
import { type Example, news, randomSources, sentences, shapedModel, spread } from './inputs.js';
import { runPeer } from './peers.js';

const settings = { dropout: 0.1, labelSmoothing: 0.1, weightDecay: 0.01, clip: 1, rate: 1e-4, threads };
export type TrainingWork = typeof settings & { model: string; input: string; lora: boolean };

/** Batches grouped by length, spread from short to long, after one of middle length to warm up on. */
async function batchesOf(model: string, prefix: string, pairs: Example[], size: number, steps: number) {
  const tokenizer = await loadTokenizer(model);
  const examples = pairs
    .map(({ source, reference }) => ({
      source: tokenizer.encode(prefix + source),
      target: tokenizer.encodeTarget(reference!),
    }))
    .sort((a, b) => a.source.length + a.target.length - b.source.length - b.target.length);
  const batchAt = (share: number) => examples.slice(Math.floor(share * (examples.length - size))).slice(0, size);
  return [batchAt(0.5), ...Array.from({ length: steps }, (_, step) => batchAt((step + 0.5) / steps))];
}

function karumSteps(work: TrainingWork): Measure {
  const program = fileURLToPath(new URL('training-steps.js', import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [program, JSON.stringify(work)], { encoding: 'utf8' })) as Measure;
}

function compare(
  name: string,
  model: string,
  batches: Awaited<ReturnType<typeof batchesOf>>,
  lora: boolean,
  precisions: string[],
): void {
  const work = { ...settings, model, lora, input: writeRows('batches.jsonl', batches) };
  const tokens = batches
    .slice(1)
    .flat()
    .reduce((sum, { source, target }) => sum + source.length + target.length, 0);
  const peers = (flags.alone ? [] : precisions).map((precision) => ({
    program: `PyTorch ${precision}`,
    run: () => runPeer({ ...work, peer: 'pytorch', precision, output: workPath('unused.jsonl') }),
  }));
  const programs = [{ program: 'Karum', run: () => karumSteps(work) }, ...peers];
  const runs = Array.from({ length: flags.runs }, () => programs.map(({ run }) => run()));
  const medianOf = (i: number) => runs.map((run) => run[i]).sort((a, b) => a.seconds - b.seconds)[flags.runs >> 1];
  for (const [i, { program }] of programs.entries()) {
    const { seconds, peakBytes } = medianOf(i);
    const ratio = i === 0 ? '' : (seconds / medianOf(0).seconds).toFixed(2);
    printRow([i === 0 ? name : '', program, (tokens / seconds).toFixed(0), ratio, (peakBytes / 1e6).toFixed(0)]);
  }
}

async function t5Small(lora: boolean, precisions: string[]) {
  const manifest = findManifest('t5-small-en-de');
  const { folder } = await fetchModel(await pinModel(manifest));
  compare(
    lora ? 't5-small, LoRA' : 't5-small',
    folder,
    await batchesOf(folder, manifest.prefix!, news(), 32, 6),
    lora,
    precisions,
  );
}

async function byt5Base(lora: boolean) {
  const model = await shapedModel('base');
  const pairs = randomSources(2)
    .map(({ source }) => `${source} ${source}`)
    .map((source) => ({ source, reference: source }));
  compare(`ByT5-base's shape${lora ? ', LoRA' : ''}`, model, await batchesOf(model, '', pairs, 2, 1), lora, []);
}

printRow(['Case', 'Program', 'Tokens a second', "Karum's speed over it", 'Peak MB'], true);
await runCases({
  't5-small': () => t5Small(false, ['float32', 'bfloat16']),
  't5-small-lora': () => t5Small(true, ['bfloat16']),
  async akkadian() {
    const pairs = spread(await sentences('train'), 2000);
    const batches = await batchesOf(akkadianModel(), 'translate Akkadian to English: ', pairs, 16, 12);
    compare('Small Old Assyrian model', akkadianModel(), batches, false, ['bfloat16']);
  },
  'byt5-base': () => byt5Base(false),
  'byt5-base-lora': () => byt5Base(true),
});
