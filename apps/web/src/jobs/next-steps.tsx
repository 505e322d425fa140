import { Button, Group } from '@mantine/core';
import { useState } from 'react';
import { Link } from 'wouter';
import type { ServedStatus } from '#schemas';
import { ChooseAgain } from './choose-again.js';

/** What a finished job leads to. */
export function NextSteps({ job }: { job: ServedStatus }) {
  const [isChoosing, setChoosing] = useState(false);
  if (job.state !== 'done') return null;
  const link = (href: string, label: string) => (
    <Button component={Link} href={href} variant="default" size="xs">
      {label}
    </Button>
  );
  return (
    <>
      <Group gap="xs" role="group" aria-label="Next steps">
        {link(`/train?job=${job.id}`, 'Train on it')}
        {link(`/compare?first=${job.id}`, 'Compare with another job')}
        {link(`/new?memory=${job.id}`, 'Use its corrections as a memory')}
        <Button variant="default" size="xs" aria-expanded={isChoosing} onClick={() => setChoosing(!isChoosing)}>
          Choose again…
        </Button>
      </Group>
      {isChoosing && <ChooseAgain job={job} onDone={() => setChoosing(false)} />}
    </>
  );
}
