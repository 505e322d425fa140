export { codeOf, InputError, LimitError, messageOf, StoreError } from './errors.js';
export { type Fault, fromFault, toFault } from './fault.js';
export { parseInput } from './parse.js';
