import { NativeSelect } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { JobList, ServedStatus } from '#schemas';
import { call } from '../api/http.js';

/** The finished translations among the newest jobs. */
export const useFinishedJobs = () =>
  useQuery({
    queryKey: ['jobs', 'finished'],
    queryFn: () => call<JobList>('jobs', { query: { limit: 200 } }),
    select: ({ jobs }) => jobs.flatMap((job) => ('training' in job || job.state !== 'done' ? [] : [job])),
  });

export const modelsOf = ({ settings }: ServedStatus) =>
  settings.models.map(({ pinned }) => pinned.name).join(' + ') || 'retrieval';

/** Jobs on one file have one name, so the models and the time tell them apart. */
function optionOf(job: ServedStatus) {
  const time = new Date(job.created).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
  return { value: job.id, label: `${job.name} · ${modelsOf(job)} · ${time}` };
}

interface JobSelectProps {
  label: string;
  jobs: ServedStatus[];
  value: string;
  onChange(this: void, id: string): void;
  /** Jobs on the same file as this one come first. */
  like?: ServedStatus;
}

export function JobSelect({ label, jobs, value, onChange, like }: JobSelectProps) {
  const isAlike = ({ report }: ServedStatus) => report?.input.digest === like?.report?.input.digest;
  const groups = [
    { group: 'On the same file', items: jobs.filter(isAlike).map(optionOf) },
    { group: 'Others', items: jobs.filter((job) => !isAlike(job)).map(optionOf) },
  ];
  const isListed = value === '' || jobs.some(({ id }) => id === value);
  const data = [
    { value: '', label: 'Choose a finished job' },
    ...(isListed ? [] : [{ value, label: value }]),
    ...(like ? groups.filter(({ items }) => items.length > 0) : jobs.map(optionOf)),
  ];
  return <NativeSelect label={label} data={data} value={value} onChange={(event) => onChange(event.target.value)} />;
}
