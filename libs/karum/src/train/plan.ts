import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError, messageOf, parseInput } from '#errors';
import { type TrainingPlan, type TrainingPlanInput, trainingPlanSchema } from '#schemas';

export type PlanOptions = Omit<TrainingPlanInput, 'stages'>;

async function readJson(path: string, what: string): Promise<Record<string, unknown>> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path))) as Record<string, unknown>;
  } catch (error) {
    throw new InputError(`Cannot read ${what} ${path}: ${messageOf(error)}`);
  }
}

/** A plan's files, and its model if that is a folder, are relative to the plan. */
async function readPlan(path: string): Promise<TrainingPlan> {
  const plan = parseInput(trainingPlanSchema, await readJson(path, 'the plan'), `the plan ${path}`);
  const beside = (file: string) => (file.startsWith('s3://') ? file : resolve(dirname(path), file));
  const ifThere = <T>(name: T) => (typeof name === 'string' && existsSync(beside(name)) ? beside(name) : name);
  const stages = plan.stages.map((stage) => ({
    ...stage,
    files: stage.files.map((one) => ({ ...one, file: beside(one.file) })),
  }));
  return { ...plan, model: ifThere(plan.model), new: ifThere(plan.new), validation: ifThere(plan.validation), stages };
}

/**
 * For a folder that `karum label stages` wrote. A given model takes everything, then people's pairs, then LoRA on the
 * domain's. A new one has far more to learn, and takes one long stage in which the better pairs come more often.
 */
function planOfSets(folder: string, isNew: boolean): TrainingPlanInput {
  const find = (split: string) =>
    ['jsonl', 'parquet'].map((format) => join(folder, `${split}.${format}`)).find(existsSync);
  const files = ['stage1', 'stage2', 'stage3'].map(find);
  if (files.includes(undefined))
    throw new InputError(`${folder} is not a folder that karum label stages wrote. Name files of pairs.`);
  const [all, human, domain] = files as string[];
  const validation = find('validation') ?? 'none';
  return isNew
    ? { epochs: 8, validation, stages: [{ files: [all, { file: human, weight: 0.5 }, domain] }] }
    : { epochs: 2, validation, stages: [{ files: [all] }, { files: [human] }, { files: [domain], lora: true }] };
}

/** The plan that some files, a folder of sets or a plan stands for. `options` replace those of the plan as a whole. */
export async function planOf(
  what: string | readonly string[] | { plan: string | TrainingPlanInput },
  options: PlanOptions,
) {
  let plan: TrainingPlanInput;
  if (typeof what === 'object' && 'plan' in what)
    plan = typeof what.plan === 'string' ? await readPlan(what.plan) : what.plan;
  else {
    const files = [what].flat();
    const isSets = files.length === 1 && statSync(files[0], { throwIfNoEntry: false })?.isDirectory();
    plan = isSets ? planOfSets(files[0], options.new !== undefined) : { stages: [{ files }] };
  }
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  // Of two options that say the same thing, the one that is given now stands.
  const rivals = {
    steps: 'epochs',
    epochs: 'steps',
    batchSize: 'batchTokens',
    batchTokens: 'batchSize',
    model: 'new',
    new: 'model',
  };
  const replaced = Object.entries(rivals).flatMap(([name, rival]) =>
    name in given && !(rival in given) ? [[rival, undefined]] : [],
  );
  const whole = { ...plan, ...(Object.fromEntries(replaced) as object), ...given };
  if (typeof whole.validation === 'string' && /^0?\.\d+$/.test(whole.validation))
    whole.validation = Number(whole.validation);
  if (typeof whole.new === 'string' && whole.new.endsWith('.json')) whole.new = await readJson(whole.new, 'the config');
  return parseInput(trainingPlanSchema, whole, 'options');
}
