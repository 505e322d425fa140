export { Dispatcher } from './dispatcher.js';
export { RedisQueue, type Work } from './redis-queue.js';
export { RedisConnection } from './connection.js';
export type { HoldUp } from './hold-up.js';
