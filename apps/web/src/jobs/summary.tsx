import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AnyStatus, Report, ServedStatus, ServerInfo } from '#schemas';
import { count, countOf, Notice, Tag, type Tone } from '../shell/parts.js';
import { ActionFailures, JobActions, useJobActions } from './actions.js';
import { factsOf, originOf } from './facts.js';
import { JobProgress } from './progress.js';

const tones: Record<ServedStatus['state'], Tone | undefined> = {
  planning: 'accent',
  running: 'accent',
  done: 'good',
  interrupted: undefined,
  cancelled: undefined,
  failed: 'bad',
};

function Failures({ report: { flags, failures } }: { report: Report }) {
  if (flags.failed === 0) return null;
  return (
    <Notice tone="warn">
      <details>
        <summary>Why {countOf(flags.failed, 'row')} failed</summary>
        <ul>
          {failures.map(({ position, id, error }) => (
            <li key={position}>
              Row {count(position + 1)} (id {id}): {error}
            </li>
          ))}
        </ul>
        {flags.failed > failures.length && 'For the others, show the rows that are flagged “failed”.'}
      </details>
    </Notice>
  );
}

/** A job's name, state and controls, with its progress or its outcome. */
export function JobSummary({ job, server, title }: { job: AnyStatus; server: ServerInfo; title: ReactNode }) {
  const actions = useJobActions(job);
  return (
    <Stack gap="sm">
      <Group justify="space-between" align="start" gap="sm">
        <Stack gap={2} miw={0} flex="1 1 20rem">
          <Group gap="xs" className="text">
            {title}
            <span role="status">
              <Tag tone={tones[job.state]}>{job.state}</Tag>
            </span>
          </Group>
          <Text size="sm" c="dimmed" className="text">
            {factsOf(job)}
          </Text>
          <Text size="xs" c="dimmed">
            {originOf(job)}
          </Text>
        </Stack>
        <JobActions job={job} server={server} {...actions} />
      </Group>
      <ActionFailures {...actions} />
      {'report' in job && job.report && <Failures report={job.report} />}
      {job.state !== 'done' && <JobProgress job={job} />}
    </Stack>
  );
}
