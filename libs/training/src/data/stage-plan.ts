import type { ModelSpec } from '#checkpoint';
import type { StageOptions } from '#schemas';
import type { StagePlan } from '../objects.js';
import { examplesInEpoch, type Dataset, tokensOf } from './batches.js';

export interface ModelSize {
  spec: ModelSpec;
  parameters: number;
  /** Its weights are random, or have learnt only from the stages before this one. */
  isNew: boolean;
}

/**
 * A wider model needs smaller steps. T5 keeps its weights several times larger than the other families do. Muon's
 * steps are even in every direction, so a new model bears longer ones.
 */
function defaultRate({ spec, isNew }: ModelSize, lora: boolean, optimiser: StageOptions['optimiser']): number {
  const full = (spec.positions.type === 'relative' ? 0.2 : 0.04) / spec.dModel;
  return Number((full * (lora ? 3 : !isNew ? 1 : optimiser === 'muon' ? 3.75 : 1.25)).toPrecision(2));
}

/** Fills in a stage's defaults, and works out its steps. */
export function planStage(options: StageOptions, datasets: Dataset[], model: ModelSize): Omit<StagePlan, 'data'> {
  // A narrow model has too few units to spare a tenth of them. In a wide one, Muon would take longer than the gradient.
  const isNewAndNarrow = model.isNew && model.spec.dModel < 256;
  const {
    batchSize,
    batchTokens = model.isNew ? 2048 : 4096,
    lora = options.loraRank !== undefined || options.loraModules !== undefined,
    optimiser = isNewAndNarrow ? 'muon' : 'adamw',
  } = options;
  const total = (sizeOf: (dataset: Dataset) => number) => datasets.reduce((sum, dataset) => sum + sizeOf(dataset), 0);
  const examples = total(examplesInEpoch);
  const tokens = total(
    ({ examples, weight }) => weight * examples.reduce((sum, example) => sum + tokensOf(example), 0),
  );
  const stepsInEpoch = Math.min(examples, Math.ceil(batchSize ? examples / batchSize : tokens / batchTokens));
  const steps = options.steps ?? Math.ceil((options.epochs ?? (model.isNew ? 80 : 6)) * stepsInEpoch);
  // A stretch is what an interruption loses, and ends with a validation. It is about an epoch, but minutes at most.
  const longestStretch = Math.min(1500, Math.max(20, Math.round(1.2e10 / model.parameters)));
  return {
    steps,
    stepsInEpoch,
    stepsInStretch: Math.min(longestStretch, Math.max(stepsInEpoch, Math.ceil(steps / 12))),
    byTokens: batchSize === undefined,
    optimiser,
    learningRate: options.learningRate ?? defaultRate(model, lora, optimiser),
    warmup: options.warmup ?? Math.floor(steps / 20),
    schedule: options.schedule ?? 'linear',
    labelSmoothing: options.labelSmoothing ?? 0.1,
    dropout: options.dropout ?? (isNewAndNarrow ? 0.05 : 0.1),
    subwordDropout: options.subwordDropout ?? (model.isNew ? 0.1 : 0),
    weightDecay: options.weightDecay ?? (optimiser === 'muon' ? 0.1 : 0.01),
    clip: options.clip ?? 1,
    lora,
    loraRank: options.loraRank ?? 16,
    loraModules: options.loraModules ?? 'q,v',
  };
}
