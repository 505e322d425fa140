export { type Address, listen, type RunningService } from './listen.js';
export { createLog, type Log } from './log.js';
export { Public } from './probes.controller.js';
export { createApp, Service } from './service.module.js';
export { ServiceSettings, serviceSettings } from './settings.js';
export { serveFlags } from './flags.js';
