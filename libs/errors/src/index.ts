export { codeOf, InputError, messageOf } from './errors.js';
export { parseInput } from './parse.js';
