export type { Work } from './consumer.js';
export { Dispatcher } from './dispatcher.js';
export { QueueModule } from './queue.module.js';
export { generateQueue, keyPrefix, type QueueDepth, reduceQueue } from './queues.js';
export { redisUrl } from './settings.js';
