export { Memory } from './memory/memory.js';
export { pairwise, type SelectOptions } from './pool.js';
export { type Candidate, type Draw, select, type Selection } from './select.js';
export { numberAgreement } from './utilities/numbers.js';
export { parseUtility, type Utility, utilitySchema } from './utility.js';
