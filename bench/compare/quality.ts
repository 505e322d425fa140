// `npm run bench:quality -- [TABLE ...] --data DIR --akkadian-model DIR`: the scores in docs/reference/recipes.md.
import { collect, openRows } from '#corpus';
import { presets } from '#text';
import { akkadianModel, flags, printRow, runCases } from './context.js';
import { dataPath, type Example, news, sentences, spread } from './inputs.js';
import { alignment } from './quality/alignment.js';
import { glossary } from './quality/glossary.js';
import { score, translate } from './quality/run.js';

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
const seeds = Array.from({ length: flags.runs }, (_, seed) => ['--seed', String(seed)]);
const akkadian = () => ['--model', akkadianModel(), '--preset', 'akkadian'];
const someNews = () => spread(news(), 500 * flags.scale);

/** The references are written in the preset's notation too, or `1/2` against `½` would count as an error. */
const devSentences = async () =>
  (await sentences('dev')).map(({ source, reference }) => ({
    source,
    reference: presets.akkadian.tidy(reference!),
  }));

/** Each recipe's mean over three seeds, and its gain on `beam` with the widest of the seeds' paired 95% intervals. */
async function recipes(name: string, examples: Example[], model: string[], others: Record<string, string[]> = {}) {
  printRow([name, 'Score', 'Against beam', 'Paired interval', 'More confident half', 'Other half', 'Seconds'], true);
  const beam = translate(examples, ...model, '--recipe', 'beam');
  const sampled = [...(model.includes('akkadian') ? ['deep-past'] : []), 'mbr', 'fast'];
  const ways = Object.fromEntries(
    ['greedy', 'beam', ...sampled].map((recipe) => [recipe, [...model, '--recipe', recipe]]),
  );
  for (const [way, args] of Object.entries({ ...others, ...ways })) {
    const drawn = sampled.includes(way) ? seeds : [[]];
    const runs = way === 'beam' ? [beam] : drawn.map((seed) => translate(examples, ...args, ...seed));
    const scores = await Promise.all(runs.map(({ texts }) => score(texts, examples, beam.texts)));
    const halves = await Promise.all(
      [0, 1].map(async (half) => {
        const scored = runs.map(async ({ rows, texts }) => {
          const order = [...rows.keys()].sort((a, b) => rows[b].confidence - rows[a].confidence);
          const part = order.filter((_, rank) => Number(2 * rank >= order.length) === half);
          return (
            await score(
              part.map((i) => texts[i]),
              part.map((i) => examples[i]),
            )
          ).score;
        });
        return mean(await Promise.all(scored)).toFixed(1);
      }),
    );
    const bounds = scores.flatMap(({ baseline }) => baseline!.differenceInterval.score);
    printRow([
      way,
      mean(scores.map((one) => one.score)).toFixed(2),
      mean(scores.map(({ baseline }) => baseline!.difference.score)).toFixed(2),
      `${Math.min(...bounds).toFixed(1)} to ${Math.max(...bounds).toFixed(1)}`,
      ...halves,
      mean(runs.map(({ seconds }) => seconds)).toFixed(1),
    ]);
  }
}

await runCases({
  async akkadian() {
    const retrieval = ['--memory', dataPath('akkadian/sentences-train.csv'), '--preset', 'akkadian'];
    await recipes('Old Assyrian', await devSentences(), akkadian(), { retrieval });
  },

  't5-small': () => recipes('t5-small', someNews(), ['--model', 't5-small-en-de']),

  glossary,
  alignment,

  async precision() {
    printRow(['Recipe beam', 'int8', 'float32'], true);
    for (const model of ['t5-small-en-de', 'flan-t5-small-en-de']) {
      const scores = ['int8', 'float32'].map((precision) =>
        score(translate(someNews(), '--model', model, '--recipe', 'beam', '--precision', precision).texts, someNews()),
      );
      printRow([model, ...(await Promise.all(scores)).map((one) => one.score.toFixed(2))]);
    }
  },

  async splitting() {
    const examples = await devSentences();
    const tabletOf = (
      await collect(await openRows(dataPath('akkadian/sentences-dev.csv'), { idColumn: 'text_id' }))
    ).map(({ id }) => id);
    const joined = (texts: string[]) =>
      [...new Set(tabletOf)].map((id) => texts.filter((_, i) => tabletOf[i] === id).join(' '));
    const references = joined(examples.map(({ reference }) => reference!));
    const tablets = joined(examples.map(({ source }) => source)).map((source, i) => ({
      source,
      reference: references[i],
    }));
    printRow(['Tablets cut at', 'Score'], true);
    const ways: Record<string, (args: string[]) => string[]> = {
      'The true sentence boundaries': (args) => joined(translate(examples, ...args, '--split', 'never').texts),
      "Karum's boundaries": (args) => translate(tablets, ...args).texts,
      Nothing: (args) => translate(tablets, ...args, '--split', 'never').texts,
    };
    for (const [name, way] of Object.entries(ways)) {
      const scores = await Promise.all(seeds.map((seed) => score(way([...akkadian(), ...seed]), tablets)));
      printRow([name, mean(scores.map((one) => one.score)).toFixed(2)]);
    }
  },
});
