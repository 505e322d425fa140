import { Checkbox, Group, NumberInput, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Histogram } from '#schemas';
import { call, jobPath } from '../api/http.js';
import { countOf, Failure } from '../shell/parts.js';

export interface Threshold {
  /** Without it, only corrections are trained on. */
  isOn: boolean;
  minConfidence: number;
}

/** Chooses which of a job's pairs to train on, and counts them. */
export function JobPairs({
  job,
  value,
  onChange,
}: {
  job: string;
  value: Threshold;
  onChange: (value: Threshold) => void;
}) {
  const { data, error, refetch } = useQuery({
    queryKey: ['histogram', job],
    queryFn: () => call<Histogram>(`${jobPath(job)}/histogram`),
    gcTime: 0,
  });
  const confident = value.isOn ? data?.atLeast[Math.round(100 * value.minConfidence)] : 0;
  return (
    <>
      <Group gap="sm">
        <Checkbox
          label="Add the model's own pairs, from a confidence of"
          checked={value.isOn}
          onChange={(event) => onChange({ ...value, isOn: event.target.checked })}
        />
        <NumberInput
          aria-label="Least confidence"
          w={90}
          min={0}
          max={1}
          step={0.05}
          decimalScale={2}
          clampBehavior="strict"
          hideControls
          disabled={!value.isOn}
          defaultValue={value.minConfidence}
          onChange={(typed) => onChange({ ...value, minConfidence: Number(typed) || 0 })}
        />
      </Group>
      <Failure error={error} retry={refetch} />
      <Text role="status" size="sm">
        {data
          ? `${countOf(data.corrected, 'correction')} and ${countOf(confident ?? 0, 'confident pair')}, of ${countOf(data.segments, 'segment')}.`
          : !error && 'Counting the pairs…'}
      </Text>
    </>
  );
}
