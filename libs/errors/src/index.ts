export * from './errors.js';
export { type Fault, fromFault, toFault } from './fault.js';
export { parseInput } from './parse.js';
