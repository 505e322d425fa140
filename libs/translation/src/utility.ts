// Some terms of a utility need something of the job: other models, a memory, a glossary.
import { InputError } from '#errors';
import { type JobTerm, jobTerms, type Term, termsOf, type Utility, weightsOf } from '#mbr';
import type { Job, JobModel, Settings } from '#schemas';

export interface Means extends Pick<Settings, 'models' | 'reverseModel'> {
  memory?: unknown;
  glossary?: unknown;
}

const needs: Record<JobTerm, [has: (means: Means) => unknown, what: string]> = {
  rating: [({ models }) => models.length > 1, 'two models or more'],
  reverse: [({ reverseModel }) => reverseModel, '--reverse-model'],
  memory: [({ memory }) => memory, '--memory'],
  names: [({ glossary }) => glossary, 'an onomasticon as --glossary'],
};

const lacks = (means: Means, term: string) => jobTerms.includes(term as JobTerm) && !needs[term as JobTerm][0](means);

export function checkUtility(utility: Utility, means: Means): Utility {
  for (const { name } of termsOf(utility)) {
    if (lacks(means, name)) throw new InputError(`The utility ${name} needs a job with ${needs[name as JobTerm][1]}.`);
    if (name.startsWith('scores.'))
      throw new InputError(`A job has no ${name}. Add the scores to its .jsonl output, and give that to karum select.`);
  }
  return utility;
}

/** A recipe serves many jobs, so each leaves out the terms that it has no means for. */
export function fitUtility(utility: Utility, means: Means): Utility {
  const kept = Object.entries(weightsOf(utility)).filter(([term]) => !lacks(means, term));
  const isWhole = typeof utility === 'string' || kept.every(([, weight]) => !weight);
  return checkUtility(isWhole ? utility : Object.fromEntries(kept), means);
}

export const weighs = ({ utility }: Job, term: Term): boolean => termsOf(utility).some(({ name }) => name === term);

export interface Judge {
  /** A place in the job's models, or the one after them for the reverse model. */
  judge: number;
  model: JobModel;
  term: 'rating' | 'reverse';
}

/** The models whose ratings the job's present utility needs. */
export function judgesOf(job: Job): Judge[] {
  const { models, reverseModel } = job.settings;
  const all = models.map((model, judge): Judge => ({ judge, model, term: 'rating' }));
  if (reverseModel) all.push({ judge: models.length, model: reverseModel, term: 'reverse' });
  return models.length > 0 ? all.filter(({ term }) => weighs(job, term)) : [];
}
