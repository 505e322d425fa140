import { Group, Progress, Stack, Text } from '@mantine/core';
import type { AnyStatus } from '#schemas';
import { isUnderWay, useModels } from '../api/queries.js';
import { count, countOf, Notice } from '../shell/parts.js';

function durationOf(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function Stage({ label, done, total, note }: { label: string; done: number; total: number; note?: string }) {
  return (
    <Stack gap={4}>
      <Text size="sm" truncate title={label}>
        {label}
      </Text>
      <Progress
        aria-label={label}
        value={total && (100 * done) / total}
        size="sm"
        bg="var(--mantine-color-default-border)"
      />
      <Text size="xs" c="dimmed">
        {[total ? `${count(done)} of ${count(total)}` : 'Not begun', note].filter(Boolean).join(' · ')}
      </Text>
    </Stack>
  );
}

/** Each stage of a job that is not done, with its pace. */
export function JobProgress({ job }: { job: AnyStatus }) {
  const { secondsLeft, waiting, error, state } = job;
  const rate = 'rate' in job ? job.rate : undefined;
  const served = useModels().data;
  const workersOf = (model: string) => {
    const workers = served?.find(({ name }) => name === model)?.workers;
    return workers === undefined || !isUnderWay(job) ? undefined : countOf(workers, 'worker');
  };
  return (
    <Stack gap="xs">
      <div className="columns">
        {'training' in job ? (
          <Stage label="Steps" {...job.training.steps} />
        ) : (
          <>
            {job.generated.map((stage, index) => (
              <Stage key={index} {...stage} label={`Segments from ${stage.model}`} note={workersOf(stage.model)} />
            ))}
            <Stage label="Segments chosen" {...job.reduced} />
            <Stage label="Rows ready" {...job.rows} />
          </>
        )}
      </div>
      {isUnderWay(job) && (
        <Group gap="md" fz="sm" c="dimmed">
          {state === 'planning' && !waiting && <span>Reading and splitting the input…</span>}
          {state === 'running' && (rate ?? secondsLeft) === undefined && !waiting && <span>Measuring the pace…</span>}
          {rate !== undefined && <span>{count(Number(rate.toPrecision(2)))} segments a second</span>}
          {secondsLeft !== undefined && <span>About {durationOf(secondsLeft)} left</span>}
        </Group>
      )}
      {waiting && <Notice tone="warn">The job waits. {waiting}</Notice>}
      {error && <Notice tone="bad">{error}</Notice>}
    </Stack>
  );
}
