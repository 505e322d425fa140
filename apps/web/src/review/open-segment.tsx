import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ResultRow, RowPage, ScoredPool, Segment, ServedStatus } from '#schemas';
import { call, jobPath } from '../api/http.js';
import { queries } from '../api/queries.js';
import { Failure, Waiting } from '../shell/parts.js';
import { Candidates } from './candidates.js';
import { HeatMap } from './heat-map.js';

interface Props {
  job: ServedStatus;
  position: number;
  index: number;
  segment: Segment;
  draft: [string | undefined, (text: string | undefined) => void];
  onSaved(this: void): void;
}

/** The row changes where it stands, even if it no longer passes the filter. */
function showRow(id: string, changed: ResultRow): void {
  queries.setQueriesData<RowPage>(
    { queryKey: ['rows', id] },
    (page) => page && { ...page, rows: page.rows.map((row) => (row.position === changed.position ? changed : row)) },
  );
  void queries.invalidateQueries({ queryKey: ['histogram', id] });
}

export function OpenSegment({ job, position, index, segment, draft: [draft, setDraft], onSaved }: Props) {
  const path = `${jobPath(job.id)}/rows/${position}/segments/${index}`;
  const pool = useQuery({
    queryKey: ['pool', path, job.report?.finished],
    queryFn: () => call<ScoredPool>(`${path}/pool`),
    placeholderData: (previous) => previous,
  });
  const correction = useMutation({
    mutationFn: (translation?: string) =>
      call<ResultRow>(
        `${path}/correction`,
        translation === undefined ? { method: 'DELETE' } : { method: 'PUT', json: { translation } },
      ),
    onSuccess(row) {
      showRow(job.id, row);
      setDraft(undefined);
      onSaved();
    },
  });
  const text = draft ?? segment.translation;
  const isSame = text.trim() === segment.translation;
  const canSave = text.trim() !== '' && !(isSame && segment.corrected);
  const save = () => canSave && correction.mutate(text);

  return (
    <Stack className="pool" gap="sm">
      <Textarea
        label="Your translation"
        autosize
        spellCheck
        dir="auto"
        value={text}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={getHotkeyHandler([['mod+Enter', save]])}
      />
      <Group gap="xs">
        <Button size="xs" disabled={!canSave} loading={correction.isPending} onClick={save}>
          {isSame && !segment.corrected ? 'Mark as right' : 'Save correction'}
        </Button>
        {segment.corrected && (
          <Button size="xs" variant="default" onClick={() => correction.mutate(undefined)}>
            Withdraw correction
          </Button>
        )}
        <Text size="xs" c="dimmed" className="keys">
          Ctrl+Enter saves. Esc closes.
        </Text>
      </Group>
      <Failure error={correction.error} />
      <Failure error={pool.error} retry={pool.refetch} />
      {pool.isPending && <Waiting>Scoring the candidates…</Waiting>}
      {pool.data?.candidates.length === 0 && (
        <Text size="sm" c="dimmed">
          No model gave candidates for this segment.
        </Text>
      )}
      {pool.data && pool.data.candidates.length > 0 && (
        <div className="evidence">
          <Candidates candidates={pool.data.candidates} current={segment.translation} onChoose={correction.mutate} />
          {pool.data.candidates.length > 1 && <HeatMap scores={pool.data.scores} />}
        </div>
      )}
    </Stack>
  );
}
