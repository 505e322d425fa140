import { Anchor, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Link } from 'wouter';
import type { ServerInfo } from '#schemas';
import { hasStatus } from '../api/http.js';
import { useJob } from '../api/queries.js';
import { Review } from '../review/review.js';
import { Empty, Failure, Notice, Waiting } from '../shell/parts.js';
import { TrainingView } from '../training/training-view.js';
import { NextSteps } from './next-steps.js';
import { JobSummary } from './summary.js';

export function JobPage({ id, server }: { id: string; server: ServerInfo }) {
  const { data: job, error, isPending, refetch } = useJob(id);
  useDocumentTitle(`${job?.name ?? 'Job'} · Karum`);
  if (hasStatus(error, 404)) {
    return (
      <Empty title="There is no such job">
        <Text c="dimmed">It may have been deleted.</Text>
        <Anchor component={Link} href="/">
          See the jobs
        </Anchor>
      </Empty>
    );
  }
  return (
    <Stack>
      <Failure error={error} retry={refetch} />
      {isPending && <Waiting>Opening the job…</Waiting>}
      {job && (
        <JobSummary
          job={job}
          server={server}
          title={
            <Title order={1} size="h2">
              {job.name}
            </Title>
          }
        />
      )}
      {(history.state as { existed?: boolean } | null)?.existed && (
        <Notice tone="warn">
          This job was there already, under this name. Any corrections in it may be someone else's.
        </Notice>
      )}
      {job && ('training' in job ? <TrainingView job={job} /> : <NextSteps job={job} />)}
      {job && !('training' in job) && <Review job={job} />}
    </Stack>
  );
}
