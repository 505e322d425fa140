import './review.css';
import { Button, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { ServedStatus } from '#schemas';
import { isUnderWay } from '../api/queries.js';
import { Empty, Failure, Waiting } from '../shell/parts.js';
import { useView } from './address.js';
import { Filters } from './filters.js';
import { Labels } from './labels.js';
import { SegmentList } from './segment-list.js';
import { StatusLine } from './status-line.js';
import { useListing } from './use-segments.js';

function ReadySegments({ job }: { job: ServedStatus }) {
  const [view, change] = useView();
  const [open, setOpen] = useState<string>();
  // A running job's new segments would move the one that is being written, or push it off the page.
  const { shown, isChanging, error, refetch, prefetch } = useListing(job, view, open !== undefined);
  return (
    <Stack gap="sm">
      <Filters view={view} change={change} hasLabels={job.report !== undefined} />
      {view.threshold && job.report && (
        <Labels
          job={job}
          threshold={Number(view.threshold)}
          onThreshold={(threshold) => change({ threshold: String(threshold) }, { replace: true })}
        />
      )}
      <Failure error={error} retry={refetch} />
      {!shown && !error && <Waiting>Reading the segments…</Waiting>}
      {shown && (
        <>
          <StatusLine
            job={job.id}
            matching={shown.page.matching}
            showDrafts={() => change({ show: 'drafts', from: '' })}
          />
          {shown.page.matching === 0 && (
            <Empty title="No segments match">
              <Button variant="default" onClick={() => change({ search: '', flag: '', show: '', from: '' })}>
                Show all segments
              </Button>
            </Empty>
          )}
          <SegmentList
            job={job}
            shown={shown}
            isChanging={isChanging}
            open={open}
            setOpen={setOpen}
            turnTo={(from) => change({ from })}
            prefetch={prefetch}
          />
        </>
      )}
    </Stack>
  );
}

export function Review({ job }: { job: ServedStatus }) {
  if (job.rows.done > 0) return <ReadySegments job={job} />;
  if (job.state === 'done') {
    return (
      <Empty title="Nothing to review">
        <Text c="dimmed">The input has no rows.</Text>
      </Empty>
    );
  }
  return (
    <Empty title="No rows are ready yet">
      <Text c="dimmed">
        {isUnderWay(job)
          ? 'They will appear here. The job goes on if you close this page.'
          : 'The job stopped before its first rows. What it had done is kept.'}
      </Text>
    </Empty>
  );
}
