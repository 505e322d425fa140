import { architectureOf } from '#checkpoint';
import { InputError } from '#errors';
import {
  type PairOptions,
  pairOptionsSchema,
  stageOptionsSchema,
  type TrainingData,
  type TrainingPlan,
  type TrainingSettings,
} from '#schemas';
import { type ChosenModel, promptOf, withLanguages } from '#translation';
import { newModels, newT5 } from './data/blank-model.js';
import type { Preparation } from './objects.js';

/** Part of a job's identity. Raise it when the same settings would give other weights, rounding aside. */
export const trainingVersion = 1;

const loraParts = ['q', 'k', 'v', 'o', 'in', 'linear', 'out'];

/** What the result is for, and is judged by: the first file of pairs in the last stage that has one. */
export function mainTask({ stages }: Pick<TrainingSettings, 'stages'>): TrainingData {
  const data = stages.toReversed().flatMap((stage) => stage.data);
  return data.find(({ task }) => task === 'translate') ?? data[0];
}

export const isSameTask = (a: TrainingData, b: TrainingData): boolean =>
  (['task', 'prefix', 'from', 'to'] as const).every((field) => a[field] === b[field]);

/** After several stages there is no published base for an adapter to fit, so the result is then a whole model. */
export const givesAdapter = ({ base }: TrainingSettings, { stages }: Preparation): boolean =>
  'pinned' in base && !base.pinned.adapter && stages.length === 1 && stages[0].lora;

function newModelOf(plan: TrainingPlan): TrainingSettings['base'] {
  const shape = typeof plan.new === 'string' ? newModels[plan.new] : plan.new;
  if (!shape) throw new InputError(`--new takes ${Object.keys(newModels).join(', ')} or a config.json.`);
  const config = 'model_type' in shape ? shape : { ...newT5, ...shape };
  architectureOf(config, "the new model's config");
  return { config, vocabulary: plan.vocabulary };
}

/** The options that are given, in the schema's order. */
const given = <T extends object>(options: T) =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Partial<T>;

function optionsOf(plan: TrainingPlan, stage: TrainingPlan['stages'][number]) {
  const [shared, own] = [plan, stage].map((options) => given(stageOptionsSchema.parse(options)));
  for (const pair of [
    ['epochs', 'steps'],
    ['batchTokens', 'batchSize'],
  ] as const) {
    if ([shared, own].some((options) => pair.every((name) => name in options)))
      throw new InputError(`Give ${pair.join(' or ')}, not both.`);
    if (pair.some((name) => name in own)) for (const name of pair) delete shared[name];
  }
  const options = stageOptionsSchema.parse({ ...shared, ...own });
  const unknown = options.loraModules?.split(',').find((name) => !loraParts.includes(name));
  if (unknown !== undefined)
    throw new InputError(`LoRA has no module "${unknown}". Use some of ${loraParts.join(',')}.`);
  return options;
}

/** How a file's sources are given to the model: exactly as a translation with the same options would give them. */
async function promptFor(options: PairOptions, task: TrainingData['task'], model?: ChosenModel) {
  const asked = task === 'spans' ? { ...options, prefix: '' } : options;
  if (model) return promptOf(await withLanguages(model, asked), asked);
  // A preset's prompt is for the checkpoints that expect it, and would only lengthen a new model's sources.
  const { preset = 'plain', prefix = '' } = asked;
  return { preset, prefix };
}

/** Fills in what a plan leaves to its model's manifest. `files` are the names that the settings number. */
export async function resolveTraining(plan: TrainingPlan, model?: ChosenModel) {
  if ((plan.model === undefined) === (plan.new === undefined)) throw new InputError('Give either --model or --new.');
  if (model && plan.vocabulary)
    throw new InputError('A model keeps its vocabulary. Leave out --vocabulary, or use --new.');
  const files: string[] = [];
  const numberOf = (file: string) => (files.includes(file) ? files.indexOf(file) : files.push(file) - 1);
  const stages: TrainingSettings['stages'] = [];
  for (const stage of plan.stages) {
    const data: TrainingData[] = [];
    for (const { file, task, weight, ...own } of stage.files) {
      const options = { ...pairOptionsSchema.parse(plan), ...given(own) };
      const { textColumn, targetColumn } = options;
      const language = options.to ?? model?.manifest.to;
      data.push({
        file: numberOf(file),
        task,
        weight,
        textColumn,
        targetColumn,
        ...(await promptFor(options, task, model)),
        language,
      });
    }
    stages.push({ data, options: optionsOf(plan, stage) });
  }
  if (!model && stages[0].options.lora) throw new InputError('A new model has nothing to adapt. Leave out --lora.');
  const { validation: asked, seed } = plan;
  const validation =
    asked === undefined
      ? { share: 0.05, most: 200 }
      : typeof asked === 'number'
        ? { share: asked }
        : asked === 'none'
          ? {}
          : { file: numberOf(asked) };
  const base = model ? { pinned: model.pinned } : newModelOf(plan);
  return { files, settings: { base, stages, validation, seed, version: trainingVersion } satisfies TrainingSettings };
}
