import open from 'open';
import { parseInput } from '#errors';
import { openJobs } from '#karum';
import { serveOptionsSchema } from '#schemas';

export interface ViewFlags {
  server?: string;
  port?: number;
  open: boolean;
}

async function serveStore(port?: number): Promise<string> {
  process.env.KARUM_LOG_LEVEL ||= 'warn';
  const { startApi } = await import('../../api/src/start.js');
  const { url } = await startApi({
    port: parseInput(serveOptionsSchema.shape.port, port, '--port') ?? 0,
    isLocal: true,
  });
  console.error('The page works until you press Ctrl-C.');
  return url;
}

export async function view(job: string, flags: ViewFlags): Promise<void> {
  const { id } = await (await openJobs({ server: flags.server })).status(job);
  const server = flags.server ?? (await serveStore(flags.port));
  const address = `${server.replace(/\/*$/, '/')}#/jobs/${id}`;
  console.log(address);
  // A machine with no browser has the printed address.
  if (flags.open) await open(address).catch(() => {});
}
