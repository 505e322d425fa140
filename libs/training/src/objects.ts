// The objects of a training job. docs/reference/training.md lists them.
import { z } from 'zod';
import { jobFileSchema, jobFolder, Slot } from '#jobs';
import {
  curvePointSchema,
  dataCountsSchema,
  samplesSchema,
  stageOptionsSchema,
  type TrainingJob,
  trainingReportSchema,
} from '#schemas';
import type { Store } from '#store';

const pairsSchema = z.object({ pairs: z.array(z.tuple([z.string(), z.string()])) });

/** Some files that are stored side by side. */
const folderSchema = z.object({ key: z.string(), files: z.array(jobFileSchema) });

const stagePlanSchema = stageOptionsSchema
  .omit({ epochs: true, batchTokens: true, batchSize: true })
  .required()
  .extend({
    stepsInEpoch: z.int(),
    stepsInStretch: z.int(),
    /** Whether batches have equal tokens, or equal pairs. */
    byTokens: z.boolean(),
    data: z.array(dataCountsSchema),
  });

const preparationSchema = z.object({
  stages: z.array(stagePlanSchema),
  validationPairs: z.int(),
  /** A new model's config.json and tokenizer. */
  blank: folderSchema.optional(),
});

/** Where the run stands after a stretch of steps. */
const runStateSchema = z.object({
  stage: z.int(),
  step: z.int(),
  /** The result of the stage before, from which this one started. */
  start: folderSchema.optional(),
  /** The trained tensors with the optimiser's moments. */
  state: folderSchema.optional(),
  best: z.object({ model: folderSchema, step: z.int(), score: z.number().optional() }).optional(),
  /** Validations since the best one. */
  misses: z.int(),
  ended: trainingReportSchema.shape.ended.optional(),
  curve: z.array(curvePointSchema),
  samples: samplesSchema.optional(),
  secondsInStep: z.number().optional(),
});

export type Pairs = z.output<typeof pairsSchema>['pairs'];
export type StoredFolder = z.output<typeof folderSchema>;
export type StagePlan = z.output<typeof stagePlanSchema>;
export type Preparation = z.output<typeof preparationSchema>;
export type RunState = z.output<typeof runStateSchema>;

/** The name of a job's copy of one of its files. */
export const copyName = (file: number): string => (file === 0 ? 'input' : `input-${file}`);

export class StoredTraining {
  readonly folder: string;

  constructor(
    readonly store: Store,
    readonly job: TrainingJob,
  ) {
    this.folder = jobFolder(job.id);
  }

  file(file: number) {
    return { path: `${this.store.location}/${this.folder}/${copyName(file)}`, name: this.job.files[file].name };
  }

  plan = () => new Slot(this.store, `${this.folder}/plan.json`, preparationSchema);
  pairs = (stage: number, data: number) =>
    new Slot(this.store, `${this.folder}/pairs/${stage}-${data}.json`, pairsSchema);
  validation = () => new Slot(this.store, `${this.folder}/pairs/validation.json`, pairsSchema);
  progress = (stretch: number) => new Slot(this.store, `${this.folder}/stretches/${stretch}.json`, runStateSchema);
  report = () => new Slot(this.store, `${this.folder}/report.json`, trainingReportSchema);

  /** How many stretches are done, and where the last one ended. */
  async latest(): Promise<{ stretches: number; progress?: RunState }> {
    const done = (await this.store.names(`${this.folder}/stretches`)).map((name) => Number.parseInt(name));
    const stretches = Math.max(-1, ...done) + 1;
    return { stretches, progress: stretches > 0 ? await this.progress(stretches - 1).read() : undefined };
  }
}

/** Whether no stage is left. A loss that is not finite ends the whole run. */
export const isOver = ({ stage, ended }: RunState, plan: Preparation): boolean =>
  ended === 'loss not finite' || (ended !== undefined && stage === plan.stages.length - 1);

/** The steps planned for the stages before one. */
export const stepsBefore = ({ stages }: Preparation, stage = stages.length): number =>
  stages.slice(0, stage).reduce((sum, { steps }) => sum + steps, 0);
