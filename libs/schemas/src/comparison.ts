// What the HTTP API takes and gives for comparing two jobs.
export type Comparison = object;
