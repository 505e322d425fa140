export { codeOf, InputError, LimitError, messageOf } from './errors.js';
export { parseInput } from './parse.js';
