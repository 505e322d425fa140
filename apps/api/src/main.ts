import { serveFlags } from '#service';
import { startApi } from './start.js';

await startApi(serveFlags());
