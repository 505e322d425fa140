import type { SearchPart } from '#search';

/** A source as the engine takes it. Like a task, it is plain data that can be sent to another thread. */
export interface Source {
  /** Seeds the samples, and tells a loop from a repetition that the source has too. */
  text: string;
  tokens: number[];
  /** The tokens that follow the start token in every hypothesis. */
  forced: number[];
  banned: ReadonlySet<number>;
  /** The most tokens that follow the start token, the forced ones included. */
  newTokens: number;
  /** A guess at how many steps it takes. */
  steps: number;
  /** Tokens after the forced ones, to be rated in place of a search. */
  targets?: number[][];
}

/** Searches of one source that run together, on one encoding and one tree of prefixes. */
export type SearchTask = { id: number; source: Source; parts: SearchPart[]; width: number };
