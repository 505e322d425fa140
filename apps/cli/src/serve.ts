import { InputError, parseInput } from '#errors';
import { flagOf } from '#options';
import { type ServeOptions, serveOptionsSchema } from '#schemas';
import { serviceSettings } from '#service';

export type Role = 'api' | 'worker' | 'reducer';

const readers = { precision: 'api', maxFileBytes: 'api', device: 'worker', threads: 'worker' };

function checkRole(role: Role | undefined, flags: ServeOptions): void {
  const isCluster = Boolean(serviceSettings().redisUrl);
  if (role && !isCluster) {
    throw new InputError(`karum serve ${role} is part of a cluster. Set KARUM_REDIS_URL, or run karum serve alone.`);
  }
  if (!role && isCluster) {
    throw new InputError(
      'KARUM_REDIS_URL is set. Name a service (api, worker or reducer), or unset it to run them all here.',
    );
  }
  for (const [name, reader] of Object.entries(readers)) {
    if (!role || role === reader || !(name in flags)) continue;
    throw new InputError(`--${flagOf(name)} is for karum serve ${reader}, not ${role}.`);
  }
}

export async function serve(role: Role | undefined, flags: ServeOptions): Promise<void> {
  checkRole(role, flags);
  const options = parseInput(serveOptionsSchema, flags, 'options');
  if (role === 'worker') await (await import('../../worker/src/start.js')).startWorker(options);
  else if (role === 'reducer') await (await import('../../reducer/src/reducer.module.js')).startReducer(options);
  else await (await import('../../api/src/start.js')).startApi({ ...options, isLocal: !role });
}
