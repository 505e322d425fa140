/** A parser to fuzz. Each file in `targets/` exports `targets`, a record of these by name. */
export interface FuzzTarget {
  /** Valid inputs to start from. They must be the same on every call, so that a seed gives the same input again. */
  samples(): (string | Uint8Array)[] | Promise<(string | Uint8Array)[]>;
  /** Pieces of the format's syntax, which mutations insert. */
  tokens?: string[];
  /** May return anything, or throw an `InputError`. `path` is a file that holds `input`, alone in a scratch folder. */
  run(input: Buffer, path: string): unknown;
}

export type FuzzTargets = Record<string, FuzzTarget>;

/** What one input may take. The time is processor time, so that a busy machine causes no findings. */
export const caps = { memoryBytes: 1e9, seconds: 5, waitingSeconds: 120 };

/** What a target's process writes before each input, so that it is known after a crash. */
export interface Progress {
  seed: number;
  processorSeconds: number;
}
