import { Button, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { CorrectionHistory } from '#schemas';
import { call } from '../api/http.js';
import { Failure } from '../shell/parts.js';
import { type Correction, segmentPath } from './use-correction.js';

const timeFormat = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

function noteOf({ version, translation, created, error }: CorrectionHistory['versions'][number]): string {
  if (version === 0) return "The machine's";
  return error ?? `${translation === undefined ? 'Withdrawn' : 'Saved'} ${timeFormat.format(new Date(created!))}`;
}

/** Every version of a segment, newest first. Going back to one writes a new version, so that too can be undone. */
export function History({ job, correction: { segment, isSaving, put } }: { job: string; correction: Correction }) {
  const path = `${segmentPath(job, segment)}/history`;
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ['history', path, segment.version],
    queryFn: ({ signal }) => call<CorrectionHistory>(path, { signal }),
    placeholderData: (previous) => previous,
  });
  const machine = (segment.machine ?? segment).translation;
  const versions: CorrectionHistory['versions'] = data ? [...data.versions, { version: 0 }] : [];
  return (
    <div>
      <Text size="sm" fw={600} mb={4}>
        History
      </Text>
      <Failure error={error} retry={refetch} />
      <ol className="choices" aria-label="History">
        {versions.map((entry, age) => (
          <li key={age}>
            <span className="rank">{entry.version}</span>
            <div>
              <div className="text" dir="auto">
                {entry.error ? '' : (entry.translation ?? machine)}
              </div>
              <Text size="xs" c="dimmed">
                {noteOf(entry)}
              </Text>
            </div>
            {age > 0 && !entry.error && (
              <Button
                size="compact-xs"
                variant="default"
                disabled={isSaving || isPlaceholderData}
                aria-label={age === 1 ? undefined : `Restore version ${entry.version}`}
                onClick={() => put(entry.translation)}
              >
                {age === 1 ? 'Undo' : 'Restore'}
              </Button>
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}
