import open from 'open';
import { z } from 'zod';
import { parseInput } from '#errors';
import { openJobs } from '#karum';

export interface ViewFlags {
  server?: string;
  port?: number;
  open: boolean;
}

async function serveStore(port?: number): Promise<string> {
  process.env.KARUM_LOG_LEVEL ||= 'warn';
  const { startApi } = await import('../../api/src/index.js');
  const { url } = await startApi({ port: parseInput(z.int().max(65_535).optional(), port, '--port'), local: {} });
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
