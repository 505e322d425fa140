// The batches of a stage are a function of its seed, so that a run that is resumed sees what an unbroken one would.
import { type Random, randomFor } from '#search';
import { cutEvenly, type Example } from '#trainer';
import type { StagePlan } from '../objects.js';

/** One file's examples. `vary` makes each anew for an epoch, as masking spans does. */
export interface Dataset {
  examples: Example[];
  weight: number;
  vary?: (example: Example, random: (n: number) => number) => Example;
}

/** Examples are sorted by length within so many batches, which keeps batches even and still different in each epoch. */
const batchesSortedTogether = 50;

export const tokensOf = ({ source, target }: Example): number => source.length + target.length;
export const examplesInEpoch = ({ examples, weight }: Dataset): number => Math.ceil(examples.length * weight);

function shuffled<T>(items: T[], random: Random, stream: number): T[] {
  return items
    .map((item, i) => ({ item, lot: random(stream, i) }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ item }) => item);
}

function epochOf(datasets: Dataset[], { stepsInEpoch, byTokens }: StagePlan, key: unknown): Example[][] {
  const random = randomFor(key);
  const drawn = datasets.flatMap((dataset, index) => {
    const order = shuffled(dataset.examples, random, 2 + index);
    const noise = randomFor([key, index]);
    return Array.from({ length: examplesInEpoch(dataset) }, (_, i) => {
      const example = order[i % order.length];
      return dataset.vary?.(example, (n) => noise(i, n)) ?? example;
    });
  });
  const groups = cutEvenly(shuffled(drawn, random, 0), Math.ceil(stepsInEpoch / batchesSortedTogether), () => 1);
  const sorted = groups.flatMap((group) => group.sort((a, b) => tokensOf(a) - tokensOf(b)));
  return shuffled(cutEvenly(sorted, stepsInEpoch, byTokens ? tokensOf : () => 1), random, 1);
}

/** Gives the batch of any step. */
export function batchesOf(datasets: Dataset[], plan: StagePlan, key: unknown): (step: number) => Example[] {
  let current: { epoch: number; batches: Example[][] } | undefined;
  return (step) => {
    const epoch = Math.floor(step / plan.stepsInEpoch);
    if (current?.epoch !== epoch) current = { epoch, batches: epochOf(datasets, plan, [key, epoch]) };
    return current.batches[step % plan.stepsInEpoch];
  };
}
