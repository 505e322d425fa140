import { InputError } from '#errors';
import { engineVersion, type Job } from '#schemas';

/**
 * Part of every job's identity. Raise `text` when a preset would normalise, split, tidy or join differently, or the plan
 * would cut other shards; raise `selection` when the same pools would give other choices, flags or confidences.
 */
export const versions = { engine: engineVersion, text: 3, selection: 3 };

/** The versions on which each part of a job depends. */
const dependencies = { plan: ['text'], pools: ['engine', 'text'], selection: ['text', 'selection'] } as const;

export type Part = keyof typeof dependencies;

export function isCurrent({ upgraded, settings }: Job, part: Part): boolean {
  const madeBy = upgraded?.[part] ?? settings.versions;
  return dependencies[part].every((name) => madeBy[name] === versions[name]);
}

/** Refuses to go on with a part of a job that another version began, since their outputs differ. */
export function checkVersions(job: Job, part: Part): void {
  if (isCurrent(job, part)) return;
  throw new InputError(
    `This job was begun by a version of Karum that translates differently. karum jobs retry ${job.id} finishes it with this one.`,
  );
}

/** The change to a record that has these parts made again, under other names, if they are out of date. */
export function upgrade(job: Job, parts: Part[]): Pick<Job, 'upgraded'> | undefined {
  const old = parts.filter((part) => !isCurrent(job, part));
  if (old.length === 0) return undefined;
  return {
    upgraded: { ...job.upgraded, ...Object.fromEntries([...old, 'selection'].map((part) => [part, versions])) },
  };
}
