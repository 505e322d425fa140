import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AnyStatus, Report, ServedTraining, ServedStatus, ServerInfo } from '#schemas';
import { count, countOf, Notice, Tag, type Tone } from '../shell/parts.js';
import { JobActions } from './actions.js';
import { JobProgress } from './progress.js';

const tones: Record<ServedStatus['state'], Tone | undefined> = {
  planning: 'accent',
  running: 'accent',
  done: 'good',
  interrupted: undefined,
  cancelled: undefined,
  failed: 'bad',
};

function factsOf({ settings, report }: ServedStatus): string[] {
  const flags = Object.entries(report?.flags ?? {}).filter(([, rows]) => rows > 0);
  const score = report?.scores?.chosen;
  return [
    ...(report ? [countOf(report.rows, 'row')] : []),
    ...flags.map(([flag, rows]) => `${count(rows)} ${flag}`),
    ...(score ? [`BLEU ${score.bleu.toFixed(1)}`, `chrF++ ${score.chrf.toFixed(1)}`] : []),
    settings.models.map(({ pinned }) => pinned.name).join(' + ') || 'retrieval',
    `preset ${settings.preset}`,
  ];
}

function trainingFactsOf({ training: { result } }: ServedTraining): string[] {
  const score = result?.score === undefined ? [] : [`validation score ${result.score.toFixed(1)}`];
  return ['training', ...score, ...(result ? [`model ${result.model}`] : [])];
}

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
  return (
    <Stack gap="sm">
      <Group justify="space-between" align="start" gap="sm">
        <Stack gap={2} miw={0}>
          <Group gap="xs" className="text">
            {title}
            <span role="status">
              <Tag tone={tones[job.state]}>{job.state}</Tag>
            </span>
          </Group>
          <Text size="sm" c="dimmed" className="text">
            {[
              ...('training' in job ? trainingFactsOf(job) : factsOf(job)),
              new Date(job.created).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
            ].join(' · ')}
          </Text>
        </Stack>
        <JobActions job={job} server={server} />
      </Group>
      {'report' in job && job.report && <Failures report={job.report} />}
      {job.state !== 'done' && <JobProgress job={job} />}
    </Stack>
  );
}
