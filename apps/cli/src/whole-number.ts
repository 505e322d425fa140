export { wholeNumber } from './flags.js';
