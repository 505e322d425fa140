/** Every number that was chosen for speed. None of them changes a result on the CPU. */
export const tuning = {
  /** More rows spread the cost of reading the weights; fewer keep a step's tensors in the processor's cache. */
  cpu: { int8Rows: 144, rows: 72, sources: 80, encoderTokens: 1024 },
  gpu: { rows: 4096, sources: 4096, encoderTokens: 32_768 },
  /** The most lanes on one device. A larger model's batches take more memory, and its products are worth splitting. */
  lanes: { cpu: (parameters: number) => (parameters < 1e8 ? 64 : parameters < 1e9 ? 16 : 2), cuda: 2, webgpu: 1 },
  /** A wave is a batch that is not refilled. Its last steps are nearly empty, so under `leastRows` refilling is faster. */
  wave: { mostParameters: 1e8, rows: 576, leastRows: 200, mostBytes: 1.5e9 },
  /** The share of memory for weights and batches, after a fixed part for Node itself and one for each thread. */
  memory: { share: 0.75, reservedBytes: 150e6, threadBytes: 50e6, leastLaneBytes: 150e6 },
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
  /** How often a lane that wants no tasks tells the main thread what it has done. */
  reportMilliseconds: 200,
};
