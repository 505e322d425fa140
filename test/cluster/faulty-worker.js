// A real worker whose model's process is faulty-model.js.
import { IsolatedEngine } from '#engine';
import { openJobStore } from '#karum/kinds';
import { Service } from '#service';
import { serveModels } from '../../dist/apps/worker/src/worker.module.js';

const service = new Service('worker', await openJobStore());
const onOutput = (line) => service.log.info({ model: Number(line.split(' ')[1]) }, line.split(' ')[0]);
const engine = new IsolatedEngine(onOutput, new URL('faulty-model.js', import.meta.url));
// Asking for another digest is what a worker with other weights in the same folder comes to.
const stale = process.env.STALE_WEIGHTS && { digest: 'f'.repeat(64) };
const open = ({ pinned }, { precision }) =>
  engine.openGenerator({ model: { ...pinned, ...stale }, device: 'cpu', precision, threads: 1 });

await serveModels(service, { open, close: () => engine.close() });
