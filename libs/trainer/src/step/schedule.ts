/** The share of the learning rate after the warm-up, as in Transformers. `progress` runs from 0 to 1. */
const decays = {
  'inverse-sqrt': (_progress: number, step: number, warmup: number) =>
    Math.sqrt(Math.max(1, warmup) / Math.max(1, step)),
  linear: (progress: number) => 1 - progress,
  cosine: (progress: number) => (1 + Math.cos(Math.PI * progress)) / 2,
  constant: () => 1,
};

export interface Schedule {
  schedule: keyof typeof decays;
  learningRate: number;
  warmup: number;
  steps: number;
}

/** The learning rate after `step` steps have been taken. */
export function rateAt({ schedule, learningRate, warmup, steps }: Schedule, step: number): number {
  if (step < warmup) return (learningRate * step) / warmup;
  return learningRate * decays[schedule]((step - warmup) / Math.max(1, steps - warmup), step, warmup);
}
