export * from './errors.js';
export { type ErrorData, fromErrorData, toErrorData } from './error-data.js';
export { parseInput } from './parse.js';
