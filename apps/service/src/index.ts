export { type Address, type RunningService, listen } from './listen.js';
export { createLog, type Log } from './log.js';
export { createApp, createService, type Service } from './service.js';
