export { answerParent } from './answer.js';
export { Child, type ChildOptions, leanHeap } from './child.js';
export type { Call } from './messages.js';
