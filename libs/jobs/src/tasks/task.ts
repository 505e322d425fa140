/** One run of one stage. It holds names only, and its kind may add numbers: what to do is read from the store. */
export interface Task {
  stage: string;
  job: string;
  /** The queue of the workers that can run it. A task with none needs no model, and goes to the reducers. */
  queue?: string;
}

export interface Watch {
  signal: AbortSignal;
  /** Called often for as long as the work moves, so that a service can tell slow from stuck. */
  onProgress?: () => void;
  /** Called once for each segment that the task finishes, with its size. */
  onSegment?: (bytes: number) => void;
}

/** `runTask`, or something that ends in a call of it. */
export type RunTask = (task: Task, watch: Watch) => Promise<boolean>;

// Autoscalers watch keys such as `karum:generate-NAME:prioritized`, so these names are part of the interface.
export const reduceQueue = 'reduce';
export const trainQueue = 'train';
export const generateQueue = (model: string): string => `generate-${trainingJobOf(model) ? trainedModels : model}`;

/** Stands for every model that a job has trained. They share one queue, since no worker can know their names in advance. */
export const trainedModels = '@trained';
export const trainedModelName = (job: string): string => `trained-${job}`;
export const trainingJobOf = (model: string): string | undefined => /^trained-([\da-f]{16}(?:-\d+)?)$/.exec(model)?.[1];

/** The most tasks of one job in one queue. */
export const tasksInQueue = 1024;

/** Equal for equal tasks, and made of letters, digits, underscores and hyphens only. */
export const taskId = (task: Task): string =>
  [task.stage, task.job, ...Object.values(task).filter((value) => typeof value === 'number')].join('_');
