export type Batches = AsyncIterable<readonly object[]> | Iterable<readonly object[]>;

export const fieldOf = (record: object, column: string): unknown => (record as Record<string, unknown>)[column];
