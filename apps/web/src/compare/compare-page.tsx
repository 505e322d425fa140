import { Anchor, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { Link, useSearchParams } from 'wouter';
import type { Comparison } from '#schemas';
import { call, hasStatus, jobPath } from '../api/http.js';
import { Failure, Waiting } from '../shell/parts.js';
import { Differences, type JobPair } from './differences.js';
import { JobSelect, useFinishedJobs } from './job-select.js';
import { Scores } from './scores.js';

function Outcome(pair: JobPair) {
  const { data, error, isPending, refetch } = useQuery({
    queryKey: ['comparison', pair.first, pair.second],
    queryFn: ({ signal }) =>
      call<Comparison>(`${jobPath(pair.first)}/comparison`, { query: { with: pair.second }, signal }),
    // Either job may be chosen again meanwhile, so an earlier answer is never shown.
    gcTime: 0,
  });
  if (isPending) return <Waiting>Comparing every row…</Waiting>;
  if (!data) return <Failure error={error} retry={hasStatus(error, 400) ? undefined : refetch} />;
  return (
    <>
      <Scores scores={data.scores} />
      <Differences {...pair} comparison={data} />
    </>
  );
}

export function ComparePage() {
  useDocumentTitle('Compare · Karum');
  const [address, setAddress] = useSearchParams();
  const pair = { first: address.get('first') ?? '', second: address.get('second') ?? '' };
  const { data: jobs = [], error, refetch } = useFinishedJobs();
  const side = (name: keyof JobPair, other: string, label: string) => (
    <Stack gap={4}>
      <JobSelect
        label={label}
        jobs={jobs.filter(({ id }) => id !== other)}
        like={jobs.find(({ id }) => id === other)}
        value={pair[name]}
        onChange={(id) => setAddress({ ...pair, [name]: id })}
      />
      {pair[name] && (
        <Anchor component={Link} href={`/${jobPath(pair[name])}`} size="sm" w="fit-content">
          Open the {name} job
        </Anchor>
      )}
    </Stack>
  );
  return (
    <Stack>
      <Title order={1} size="h2">
        Compare two jobs
      </Title>
      <Failure error={error} retry={refetch} />
      <div className="card columns">
        {side('first', pair.second, 'First job')}
        {side('second', pair.first, 'Second job')}
      </div>
      {pair.first && pair.second ? (
        <Outcome {...pair} />
      ) : (
        <Text c="dimmed">Choose two jobs that translated the same texts.</Text>
      )}
    </Stack>
  );
}
