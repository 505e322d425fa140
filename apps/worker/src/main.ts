import { serveFlags } from '#service';
import { startWorker } from './start.js';

await startWorker(serveFlags());
