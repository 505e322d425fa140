import { QueryClient, useQuery } from '@tanstack/react-query';
import type { AnyStatus, ModelList } from '#schemas';
import { call, hasStatus, jobPath } from './http.js';

export const queries = new QueryClient({
  // The browser's "offline" says nothing of a server on this machine. Rows must not move under a person who returns.
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});

export const isUnderWay = ({ state }: Pick<AnyStatus, 'state'>) => state === 'planning' || state === 'running';

/** How often a view reads again what others can change. Event streams would use up a browser's six connections. */
export const pollMilliseconds = { moving: 700, still: 3000 };

export const useModels = () =>
  useQuery({
    queryKey: ['models'],
    queryFn: async () => (await call<ModelList>('models')).models,
    refetchInterval: pollMilliseconds.still,
  });

export const setStatus = (status: AnyStatus) => void queries.setQueryData(['status', status.id], status);

/** A job's status, kept fresh until the job is deleted. */
export const useJob = (id: string) =>
  useQuery({
    queryKey: ['status', id],
    queryFn: ({ signal }) => call<AnyStatus>(jobPath(id), { signal }),
    refetchOnWindowFocus: true,
    refetchInterval: ({ state: { data, error } }) =>
      !hasStatus(error, 404) && pollMilliseconds[data && isUnderWay(data) ? 'moving' : 'still'],
  });
