export { Dispatcher } from './dispatcher.js';
export { RedisQueue, type Work } from './redis-queue.js';
