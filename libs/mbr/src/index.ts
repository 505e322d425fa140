export { asDraw, type Draw } from './draw.js';
export { type ReferencedRow, translationOf, WeightFitter } from './fit.js';
export { Memory } from './memory/memory.js';
export { pairwise, type SelectOptions } from './pool.js';
export { type Candidate, select, type Selection, utilitiesByTerm } from './select.js';
export { numberAgreement } from './utilities/numbers.js';
export * from './utility.js';
