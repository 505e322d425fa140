import { MutationCache, QueryCache, QueryClient, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { ModelList, AnyStatus, ServerInfo } from '#schemas';
import { call, hasStatus, jobPath, urlOf } from './http.js';

/** The server's own query decides whether to ask for the token, so it is made again when any other is refused. */
function noticeSignOut(error: unknown): void {
  if (hasStatus(error, 401)) void queries.invalidateQueries({ queryKey: ['server'] });
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] !== 'server' && noticeSignOut(error) }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  // The browser's "offline" says nothing of a server on this machine. Rows must not move under a person who returns.
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});

export const isUnderWay = ({ state }: Pick<AnyStatus, 'state'>) => state === 'planning' || state === 'running';

export const useServer = () =>
  useQuery({
    queryKey: ['server'],
    queryFn: () => call<ServerInfo>('server'),
    staleTime: Infinity,
    retryOnMount: false,
  });

export const useModels = () =>
  useQuery({
    queryKey: ['models'],
    queryFn: async () => (await call<ModelList>('models')).models,
    refetchInterval: 5000,
  });

export const setStatus = (status: AnyStatus) => void queries.setQueryData(['status', status.id], status);

/** A job's status, kept fresh by its events while it is under way. */
export function useJob(id: string) {
  const query = useQuery({
    queryKey: ['status', id],
    queryFn: () => call<AnyStatus>(jobPath(id)),
    refetchInterval: ({ state }) => (state.error && !hasStatus(state.error, 404) ? 2000 : false),
  });
  const { data, error, refetch } = query;
  const isLive = data !== undefined && !error && isUnderWay(data);
  useEffect(() => {
    if (!isLive) return undefined;
    const events = new EventSource(urlOf(`${jobPath(id)}/events`));
    events.onmessage = (event: MessageEvent<string>) => setStatus(JSON.parse(event.data) as AnyStatus);
    // An EventSource never says why it failed. A plain request does.
    events.onerror = () => void refetch();
    return () => events.close();
  }, [id, isLive, refetch]);
  return query;
}
