// A small job is one task or a few, so its progress would stand at nothing until the end. Its tasks store a tally.
import { z } from 'zod';
import type { Store } from '#store';
import { jobFolder } from '../find.js';
import type { JobRecord } from '../record.js';
import { Slot, unlessDamaged } from '../slot.js';
import { type Task, taskId } from './task.js';

/** A larger job has enough tasks to move by whole ones, and is spared the requests. */
const isSmall = ({ input }: JobRecord) => input.bytes <= 200_000;

const tallySchema = z.object({
  task: z.looseObject({ stage: z.string() }),
  /** In milliseconds since 1970. */
  started: z.number(),
  segments: z.int(),
  bytes: z.int(),
});
export type Tally = z.output<typeof tallySchema>;

export const tallyFolder = 'tallies';
const folderOf = ({ id }: JobRecord) => `${jobFolder(id)}/${tallyFolder}`;

/** Counts what a running task has finished. It shapes only the status, so a fault in storing it is let pass. */
export function startTally(store: Store, job: JobRecord, task: Task) {
  const slot = new Slot(store, `${folderOf(job)}/${taskId(task)}.json`, tallySchema);
  const tally: Tally = { task: { ...task }, started: Date.now(), segments: 0, bytes: 0 };
  let saved = 0;
  let saving = Promise.resolve();
  let hasEnded = false;
  return {
    add(bytes: number): void {
      tally.segments++;
      tally.bytes += bytes;
    },
    async save(): Promise<void> {
      if (hasEnded || !isSmall(job) || tally.segments === saved) return;
      saved = tally.segments;
      await (saving = slot.write(tally).catch(() => {}));
    },
    async end(): Promise<void> {
      hasEnded = true;
      if (saved > 0) await saving.then(() => store.delete(slot.key)).catch(() => {});
    },
  };
}

/** The tallies of a job's running tasks. A process that died leaves its own until the task runs again. */
export async function talliesOf(store: Store, job: JobRecord): Promise<Tally[]> {
  const names = isSmall(job) ? await store.names(folderOf(job)) : [];
  const read = (name: string) => new Slot(store, `${folderOf(job)}/${name}`, tallySchema).find().catch(unlessDamaged);
  return (await Promise.all(names.map(read))).filter((tally) => tally !== undefined);
}
