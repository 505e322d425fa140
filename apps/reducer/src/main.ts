import { serveFlags } from '#service';
import { startReducer } from './reducer.module.js';

await startReducer(serveFlags());
