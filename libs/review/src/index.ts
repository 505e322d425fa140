export { correctSegment } from './corrections/correct.js';
export { countChanges, readHistory } from './corrections/history.js';
export { readSegments } from './segments/page.js';
export { readPage } from './results/page.js';
export { scorePool } from './results/pool.js';
export { checkShape, openResults, type OutputShape } from './results/records.js';
export { readRows, readSteadyRows, type RowRange } from './results/rows.js';
export { correctedPairs } from './corrections/as-pairs.js';
