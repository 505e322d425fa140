export { answerParent } from './answer.js';
export { Child, type ChildOptions } from './child.js';
export type { Call } from './messages.js';
