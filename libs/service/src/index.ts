export { type Address, listen, type RunningService } from './listen.js';
export { createLog, type Log } from './log.js';
export { maskSecrets } from './secrets.js';
export { createApp, createService, type Service } from './service.js';
