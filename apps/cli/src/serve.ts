import { z } from 'zod';
import { InputError, parseInput } from '#errors';
import { precisions } from '#checkpoint';
import { engineChoiceSchema } from '#karum';

const flagsSchema = engineChoiceSchema.extend({
  host: z.string().min(1).optional(),
  port: z.int().max(65_535).optional(),
  precision: z.enum(precisions).optional(),
  maxFileBytes: z.int().min(1).optional(),
});

export type ServeFlags = z.input<typeof flagsSchema>;
export type Role = 'api' | 'worker' | 'reducer';

const apiPort = 8080;
const readers = { precision: 'api', maxFileBytes: 'api', device: 'worker', threads: 'worker' };

function checkRole(role: Role | undefined, flags: ServeFlags): void {
  const isCluster = Boolean(process.env.KARUM_REDIS_URL);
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
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new InputError(`--${flag} is for karum serve ${reader}, not ${role}.`);
  }
}

export async function serve(role: Role | undefined, flags: ServeFlags): Promise<void> {
  checkRole(role, flags);
  const { host, port, device, threads, precision, maxFileBytes } = parseInput(flagsSchema, flags, 'options');
  if (role === 'worker') {
    await (await import('../../worker/src/index.js')).startWorker({ host, port, device, threads });
  } else if (role === 'reducer') {
    await (await import('../../reducer/src/index.js')).startReducer({ host, port });
  } else {
    const { startApi } = await import('../../api/src/index.js');
    const api = { host, port: port ?? apiPort, precision, maxFileBytes };
    await startApi(role ? api : { ...api, local: { device, threads } });
  }
}
