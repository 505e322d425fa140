import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { Preview } from '#schemas';
import { call } from '../api/http.js';

/** What the server makes of a request. The last answer stays while the next is fetched, unless it is another file's. */
export function usePreview(request: { file?: string } | undefined) {
  const asked = JSON.stringify(request) as string | undefined;
  const [settled] = useDebouncedValue(asked, 200);
  const input = request && (request.file ?? 'texts');
  const isCurrent = asked === settled;
  const { data, error, refetch } = useQuery({
    queryKey: ['preview', input, asked],
    queryFn: ({ signal }) => call<Preview>('jobs/preview', { json: request, signal }),
    enabled: request !== undefined && isCurrent,
    placeholderData: (last, query) => (query?.queryKey[1] === input ? last : undefined),
    gcTime: 0,
    // The cure may lie in another tab, such as a first correction in the job that is to be the memory.
    refetchOnWindowFocus: ({ state }) => state.error !== null,
  });
  return { data, error, refetch };
}
