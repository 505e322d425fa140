export { answerParent, answerThread } from './answer.js';
export { forwarding } from './channel.js';
export { Child, type ChildOptions, leanHeap } from './child.js';
export { Thread } from './thread.js';
export { cpuLimit } from './cpu-limit.js';
