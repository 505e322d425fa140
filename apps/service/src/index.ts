export { type Address, type RunningService, listen } from './listen.js';
export type { Log } from './log.js';
export { createApp, createService, type Service } from './service.js';
