import { Button, Group, NativeSelect, Stack, Text, Title } from '@mantine/core';
import { clamp, useInputState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { Histogram, LabelsQuery, ServedStatus } from '#schemas';
import { useDownload } from '../api/download.js';
import { call, jobPath } from '../api/http.js';
import { formatLabels } from '../jobs/actions.js';
import { count, countOf, Failure, Waiting } from '../shell/parts.js';
import { useField } from './address.js';
import { useChanges } from './use-segments.js';

const formats: LabelsQuery['format'][] = ['jsonl', 'parquet', 'csv', 'tsv', 'xlsx'];
/** In hundredths, as the threshold is. */
const binWidth = 2;

function Bars({ atLeast, threshold }: { atLeast: number[]; threshold: number }) {
  const bins = Array.from({ length: 100 / binWidth }, (_, bin) => {
    const [from, to] = [bin * binWidth, (bin + 1) * binWidth];
    const beyond = to < 100 ? atLeast[to] : 0;
    return { from, to, pairs: atLeast[from] - beyond, kept: Math.max(0, atLeast[Math.max(from, threshold)] - beyond) };
  });
  const most = Math.max(1, ...bins.map(({ pairs }) => pairs));
  return (
    <div className="bars" role="img" aria-label="Histogram of confidence from 0 to 1">
      {bins.map(({ from, to, pairs, kept }) => (
        <div
          key={from}
          title={`${from / 100} to ${to / 100}: ${countOf(pairs, 'pair')}`}
          style={{ height: pairs && `max(2px, ${(100 * pairs) / most}%)` }}
        >
          <div style={{ height: `${pairs && (100 * kept) / pairs}%` }} />
        </div>
      ))}
    </div>
  );
}

interface Props {
  job: ServedStatus;
  /** As the address has it, so it may be any number or none. */
  threshold: number;
  onThreshold(this: void, threshold: number): void;
}

function Threshold({ job, histogram, onThreshold, ...given }: Props & { histogram: Histogram }) {
  const { atLeast, corrected, segments } = histogram;
  const inAddress = clamp(Math.round(100 * given.threshold) || 0, 0, 100);
  const [threshold, setThreshold] = useField(inAddress, (hundredths) => onThreshold(hundredths / 100));
  const download = useDownload();
  const [format, setFormat] = useInputState<string>(formats[0]);
  const minConfidence = threshold / 100;
  const kept = atLeast[threshold] + corrected;
  const unfit = segments - atLeast[0] - corrected;
  return (
    <>
      <div>
        <Bars atLeast={atLeast} threshold={threshold} />
        <input
          className="threshold"
          type="range"
          aria-label="Least confidence"
          aria-valuetext={minConfidence.toFixed(2)}
          value={threshold}
          onChange={(event) => setThreshold(event.target.valueAsNumber)}
        />
        <Group justify="space-between" fz="xs" c="dimmed" px={4} aria-hidden>
          {['0.00', '0.25', '0.50', '0.75', '1.00'].map((tick) => (
            <span key={tick}>{tick}</span>
          ))}
        </Group>
      </div>
      <Group justify="space-between">
        <div>
          <Text role="status">
            A confidence of at least {minConfidence.toFixed(2)} keeps <b>{count(kept)}</b> of{' '}
            {countOf(segments, 'segment')}
            {corrected > 0 && `, ${count(corrected)} of them corrected`}.
          </Text>
          {unfit > 0 && (
            <Text size="sm" c="dimmed">
              At any threshold the set leaves out {count(unfit)}: flagged, empty, repeated, or unlike the source in
              length or numbers.
            </Text>
          )}
        </div>
        <Group gap="xs">
          <NativeSelect
            aria-label="Format of the set"
            value={format}
            onChange={setFormat}
            data={formats.map((value) => ({ value, label: formatLabels[value] }))}
          />
          <Button
            loading={download.isPending}
            onClick={() => download.mutate({ path: `${jobPath(job.id)}/labels`, query: { format, minConfidence } })}
          >
            Export the set
          </Button>
        </Group>
      </Group>
      <Failure error={download.error} />
    </>
  );
}

export function Labels(props: Props) {
  const { id, report } = props.job;
  const changes = useChanges(id);
  const { data, error, isPending, refetch } = useQuery({
    queryKey: ['histogram', id, report?.finished, changes],
    enabled: changes !== undefined,
    placeholderData: (previous) => previous,
    queryFn: () => call<Histogram>(`${jobPath(id)}/histogram`),
  });
  return (
    <Stack className="card" component="section" gap="sm">
      <Title order={2} size="h5">
        Pseudo-label set
      </Title>
      <Failure error={error} retry={refetch} />
      {isPending && <Waiting>Checking every segment…</Waiting>}
      {data && <Threshold {...props} histogram={data} />}
    </Stack>
  );
}
