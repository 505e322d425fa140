import { existsSync } from 'node:fs';
import { jobIdSchema } from '#jobs';
import { openJobStore } from '../kinds.js';
import type { Jobs, JobsOptions } from './jobs.js';
import { ServerJobs } from './server.js';
import { StoreJobs } from './store.js';

export async function openJobs(options: JobsOptions = {}): Promise<Jobs> {
  const { server, store } = options;
  return server === undefined ? new StoreJobs(await openJobStore(store), options) : new ServerJobs(server, options);
}

/** Where a job or a file may be given, a file of that name comes first. */
export const namesJob = (name: unknown): name is string =>
  typeof name === 'string' && jobIdSchema.safeParse(name).success && !existsSync(name);
