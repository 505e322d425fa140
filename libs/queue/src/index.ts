export type { Work } from './consumer.js';
export { Dispatcher } from './dispatcher.js';
export { QueueModule } from './queue.module.js';
export { generateQueue, reduceQueue } from './queues.js';
