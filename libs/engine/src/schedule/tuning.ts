import type { ModelSpec } from '#checkpoint';

/** Every number that was chosen for speed. None of them changes a result on the CPU. */
export const tuning = {
  /** More rows spread the cost of reading the weights; fewer keep a step's tensors in the processor's cache. */
  cpu: { int8Rows: 144, rows: 72, sources: 80, encoderTokens: 1024 },
  gpu: { rows: 4096, sources: 4096, encoderTokens: 32_768 },
  /** The lanes that run at once on one device. Each of a large model's would need gigabytes. */
  lanes: { cpu: 8, cuda: 2, webgpu: 1, largeModel: 2, largeParameters: 1e9 },
  /** A wave is a batch that is not refilled. Its last steps are nearly empty, so under `leastRows` refilling is faster. */
  wave: { mostParameters: 1e8, rows: 576, leastRows: 200, mostBytes: 1.5e9 },
  /** The share of memory for weights and batches, after a fixed part for Node itself. */
  memory: { share: 0.75, reservedBytes: 250e6 },
  /** Sources share a batch if the longest is at most this many times the shortest. */
  lengthRatio: 6,
  /** A batch refills once these shares are free, so that sources are encoded together and share positions. */
  refill: { rows: 1 / 6, sources: 1 / 8 },
  /** Padding is cut once the sources need only this share of it. */
  shortenAt: 0.85,
  /** Later steps cost more, since attention has more to read. */
  workExponent: 1.2,
  /** The tokens first ranked for a sample with cut-offs. */
  firstListLength: 8,
  /** A run shorter than this stays on the main thread. */
  briefMicroseconds: 300,
  scoresPerMicrosecond: 700,
  /** Reading the weights costs about as much as 32 rows, and the passes over the logits as a model 600 wider. */
  outputMicroseconds: (rows: number, spec: ModelSpec) => ((rows + 32) * spec.vocabSize * (spec.dModel + 600)) / 3e5,
};
