import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ScoredPool, ServedStatus } from '#schemas';
import { call } from '../api/http.js';
import { Failure, Waiting } from '../shell/parts.js';
import { Candidates } from './candidates.js';
import { Editor } from './editor.js';
import { HeatMap } from './heat-map.js';
import { History } from './history.js';
import { type Correction, segmentPath } from './use-correction.js';

interface Props {
  job: ServedStatus;
  correction: Correction;
  onAdvance(this: void, by: 1 | -1): void;
}

export function OpenSegment({ job, correction, onAdvance }: Props) {
  const { segment, isSaving, put } = correction;
  const path = `${segmentPath(job.id, segment)}/pool`;
  const pool = useQuery({
    queryKey: ['pool', path, job.report?.finished],
    queryFn: ({ signal }) => call<ScoredPool>(path, { signal }),
    placeholderData: (previous) => previous,
  });
  return (
    <Stack className="pool" gap="sm">
      <Editor correction={correction} onAdvance={onAdvance} />
      {segment.version > 0 && <History job={job.id} correction={correction} />}
      <Failure error={pool.error} retry={pool.refetch} />
      {pool.isPending && <Waiting>Scoring the candidates…</Waiting>}
      {pool.data?.candidates.length === 0 && (
        <Text size="sm" c="dimmed">
          No model gave candidates for this segment.
        </Text>
      )}
      {pool.data && pool.data.candidates.length > 0 && (
        <div className="evidence">
          <Candidates
            candidates={pool.data.candidates}
            current={segment.translation}
            isBusy={isSaving}
            onChoose={put}
          />
          {pool.data.candidates.length > 1 && <HeatMap scores={pool.data.scores} />}
        </div>
      )}
    </Stack>
  );
}
