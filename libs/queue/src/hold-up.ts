import { generateQueue, reduceQueue, trainQueue } from '#jobs';
import type { Queues } from './queues.js';

export interface HoldUp {
  /** Why the job has failed, when the store refused to record that. */
  fault?: string;
  /** What it waits for, in words. */
  waiting?: string;
  /** The models that it waits for, because no worker serves them. */
  waitingFor?: string[];
}

const idle: Partial<Record<string, string>> = {
  [reduceQueue]: 'No reducer is running.',
  [trainQueue]: 'No worker trains yet.',
};

/** What a job waits for in the queues that it needs. */
export async function holdUpIn(queues: Queues, job: string, names: string[], models: string[]): Promise<HoldUp> {
  const depths = await Promise.all(names.map((name) => queues.depth(name)));
  const unserved = depths.filter(({ consumers }) => consumers === 0).map(({ queue }) => queue);
  const waitingFor = models.filter((model) => unserved.includes(generateQueue(model)));
  const reasons = unserved.map((name) => idle[name] ?? `No worker serves ${name.replace(generateQueue(''), '')} yet.`);
  for (const name of names) {
    const declined = await queues.declinedByAll(name, job);
    if (declined) reasons.push(`No worker can run it: ${declined.reason}`);
  }
  if (reasons.length === 0) {
    const running = (await Promise.all(names.map((name) => queues.named(name).getRanges(['active'], 0, -1)))).flat();
    const isBehind = running.length > 0 && depths.some(({ waiting }) => waiting > 0);
    if (isBehind && !running.some((id) => id.split('_')[1] === job)) reasons.push('Other jobs are ahead of it.');
  }
  return { waiting: reasons.join(' ') || undefined, waitingFor: waitingFor.length > 0 ? waitingFor : undefined };
}
