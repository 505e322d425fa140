// `npm run bench -- [CASE ...] [flags]`: Karum and its peers, in turn on the same cores. See docs/reference/performance.md.
import { builtInRecipes } from '#schemas';
import { type Contender, flags, type Measure, printRow, runCases } from './context.js';
import { floorOf } from './floor.js';
import { news, sentences, spread } from './inputs.js';
import { karum } from './karum.js';
import { retrievers, scorers, selectors } from './text.js';
import {
  akkadianTiny,
  bartAgreement,
  byt5,
  karumTranslating,
  peerTranslating,
  subwords,
  t5Small,
  translators,
  type Workload,
} from './translation.js';

const onGpu = flags.device !== 'cpu';
const someNews = (count: number) => spread(news(), count * flags.scale);
const withFloor = async (work: Workload, withTransformers?: boolean) => [
  ...translators(work, withTransformers),
  ...(onGpu || flags.brief ? [] : [await floorOf(work)]),
];

const cases: Record<string, () => Promise<Contender[]> | Contender[]> = {
  'mbr-t5-small': () => withFloor(t5Small('mbr', someNews(250))),
  'mbr-akkadian': async () => withFloor(await akkadianTiny()),
  async 'mbr-akkadian-large'() {
    const examples = spread(await sentences('train'), 1000 * flags.scale).map(({ source }) => ({ source }));
    return translators({ ...(await akkadianTiny()), examples });
  },
  'mbr-byt5-base': async () => withFloor(await byt5('base', onGpu ? 256 : 4)),
  'mbr-byt5-small': async () => withFloor(await byt5('small', onGpu ? 256 : 12), true),
  'beam-t5-small': () => withFloor(t5Small('beam', someNews(500), builtInRecipes.beam)),
  'greedy-t5-small': () => withFloor(t5Small('greedy', someNews(1000), builtInRecipes.greedy)),
  'beam-opus-mt': async () => translators(await subwords('opus-mt', 'beam', 256)),
  'mbr-opus-mt': async () => translators(await subwords('opus-mt', 'mbr', 48)),
  'beam-nllb': async () => translators(await subwords('nllb', 'beam', 64)),
  'mbr-nllb': async () => translators(await subwords('nllb', 'mbr', 12)),
  async 'int8-bart'() {
    const work = await bartAgreement(100);
    return [karumTranslating(work, 'int8'), peerTranslating('ctranslate2', 'int8', work)];
  },
  'select-20-sacrebleu': () => selectors(20, 400, 'sacrebleu'),
  'select-20-fastchrf': () => selectors(20, 400, 'fastchrf'),
  'select-256-sacrebleu': () => selectors(256, 8, 'sacrebleu'),
  'select-256-fastchrf': () => selectors(256, 20, 'fastchrf'),
  score: () => scorers(100_000),
  retrieve: () => retrievers(80_000),
  async 'byt5-xl'() {
    const work = await byt5('xl', 3);
    return [
      { ...karumTranslating({ ...work, recipe: { ...work.recipe, minNewTokens: 32, maxNewTokens: 32 } }), once: true },
    ];
  },
  async scaling() {
    const [work, all] = [await akkadianTiny(), await sentences('train')];
    return [300, 3000].map((count) => ({
      ...karumTranslating({ ...work, examples: spread(all, count) }),
      name: `Karum, ${count} rows`,
    }));
  },
  start() {
    const work = t5Small('start', [{ source: 'The caravan left the city at dawn.' }]);
    return [
      { ...karumTranslating(work), name: 'Karum, one sentence' },
      { name: 'karum --help', run: () => karum('--help') },
    ];
  },
};

function median(values: (number | undefined)[]): number | undefined {
  return values.filter((value) => value !== undefined).sort((a, b) => a - b)[values.length >> 1];
}

async function compare(name: string): Promise<string[][]> {
  const contenders = await cases[name]();
  const measures = contenders.map((): Measure[] => []);
  for (let run = 0; run < flags.runs; run++) {
    for (const [i, contender] of contenders.entries())
      if (run === 0 || !contender.once) measures[i].push(await contender.run());
  }
  const of = (i: number, key: keyof Measure, unit = 1) =>
    (median(measures[i].map((measure) => measure[key])) ?? NaN) / unit;
  const shown = (value: number, digits: number) => (value ? value.toFixed(digits) : '');
  const own = of(0, 'seconds');
  return contenders.map((contender, i) => [
    i === 0 ? name : '',
    contender.name,
    shown(of(i, 'seconds'), 2),
    shown(i && of(i, 'seconds', own), 2),
    shown(i && of(i, 'generationSeconds', of(0, 'generationSeconds')), 2),
    shown(of(i, 'peakBytes', 1e6), 0),
    shown(of(i, 'score'), 2),
  ]);
}

printRow(['Case', 'Program', 'Seconds', 'Ratio', 'Ratio, generation alone', 'Peak MB', 'Score'], true);
const printing = Object.keys(cases).map(
  (name) => [name, async () => (await compare(name)).forEach((row) => printRow(row))] as const,
);
await runCases(Object.fromEntries(printing), onGpu ? ['mbr-byt5-base'] : undefined);
