import { keepPreviousData, queryOptions, useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Changes, ListedSegment, SegmentPage, ServedStatus } from '#schemas';
import { call, jobPath, type Query } from '../api/http.js';
import { pollMilliseconds, queries } from '../api/queries.js';
import type { View } from './address.js';
import { draftKeys } from './drafts.js';

/** As many as the API gives by their keys. */
const mostDrafts = 100;
const noSegments: SegmentPage = { changes: 0, matching: 0, offset: 0, segments: [] };

const segmentsQuery = (job: ServedStatus, query: Query, moment: unknown) =>
  queryOptions({
    queryKey: ['segments', job.id, query, job.report?.finished, moment],
    queryFn: ({ signal }) =>
      query.at === '' ? noSegments : call<SegmentPage>(`${jobPath(job.id)}/segments`, { query, signal }),
    gcTime: 30_000,
  });

/** Rises when anyone corrects a segment of the job. */
export const useChanges = (id: string): number | undefined =>
  useQuery({
    queryKey: ['changes', id],
    queryFn: ({ signal }) => call<Changes>(`${jobPath(id)}/changes`, { signal }),
    refetchInterval: pollMilliseconds.still,
    refetchOnWindowFocus: true,
  }).data?.changes;

/** Which segments the page has, and their order. While `isHeld`, only a change of view changes them. */
export function useListing(job: ServedStatus, { search, flag, show, sort, from }: View, isHeld: boolean) {
  const { id } = job;
  // Listed once, so that a draft stays in sight when it has been saved.
  const at = useMemo(() => (show === 'drafts' ? draftKeys(id).slice(0, mostDrafts).join() : undefined), [id, show]);
  const corrected = { corrected: true, uncorrected: false }[show];
  const query = at === undefined ? { search, flag, corrected, sort, from } : { at };
  const view = JSON.stringify(query);
  const { data, error, refetch } = useQuery(segmentsQuery(job, query, job.rows.done));
  const [shown, setShown] = useState<{ view: string; search?: string; page: SegmentPage }>();
  if (data && (view !== shown?.view || (!isHeld && data !== shown.page))) {
    setShown({ view, search: query.search, page: data });
  }
  const prefetch = (start: string) =>
    void queries.prefetchQuery({ ...segmentsQuery(job, { ...query, from: start }, job.rows.done), staleTime: 20_000 });
  return { shown, isChanging: view !== shown?.view, error, refetch, prefetch };
}

/** The listed segments as they now stand. Each changes in its place, even if it no longer passes the filter. */
export function useCurrent(job: ServedStatus, listed: SegmentPage, search?: string): ListedSegment[] {
  const changes = useChanges(job.id) ?? 0;
  const at = listed.segments.map(({ key }) => key).join();
  const { data: current } = useQuery({
    ...segmentsQuery(job, { at, search }, changes),
    enabled: changes > listed.changes,
    placeholderData: keepPreviousData,
  });
  const newer = current && current.changes > listed.changes ? current.segments : [];
  return listed.segments.map((segment) => newer.find(({ key }) => key === segment.key) ?? segment);
}
