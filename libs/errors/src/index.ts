export { codeOf, InputError, LimitError, messageOf, StoreError } from './errors.js';
export { parseInput } from './parse.js';
