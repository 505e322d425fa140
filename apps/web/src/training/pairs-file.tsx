import { Button, FileButton, Group, NativeSelect, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { PairOptions, Preview, Upload } from '#schemas';
import { call } from '../api/http.js';
import { countOf, Failure } from '../shell/parts.js';

export const useUpload = () =>
  useMutation({
    mutationFn: (file: File) => call<Upload>('files', { method: 'POST', query: { name: file.name }, body: file }),
  });

export function PairsFile({ label, upload }: { label: string; upload: ReturnType<typeof useUpload> }) {
  const { data, error, isPending, mutate, reset } = upload;
  if (data) {
    return (
      <Group gap="sm">
        <Text className="text">
          <b>{data.name}</b> · {countOf(data.bytes, 'byte')}
        </Text>
        <Button variant="default" size="xs" onClick={reset} aria-label={`Remove ${data.name}`}>
          Remove
        </Button>
      </Group>
    );
  }
  return (
    <Group gap="sm">
      <FileButton onChange={(file) => file && mutate(file)} inputProps={{ 'aria-label': label }}>
        {(props) => (
          <Button {...props} variant="default" loading={isPending}>
            {label}
          </Button>
        )}
      </FileButton>
      <Failure error={error} />
    </Group>
  );
}

export type Columns = Pick<PairOptions, 'textColumn' | 'targetColumn'>;

export function ColumnFields({
  file,
  value,
  onChange,
}: {
  file: string;
  value: Columns;
  onChange: (columns: Columns) => void;
}) {
  const { data, error } = useQuery({
    queryKey: ['columns', file],
    queryFn: () => call<Preview>('jobs/preview', { json: { file } }),
    staleTime: Infinity,
  });
  if (!data) return <Failure error={error} />;
  if (data.columns.length === 0) return <Failure error={new Error(data.problem)} />;
  const columns = [{ value: '', label: 'Found by its name' }, ...data.columns, ...(data.nestedColumns ?? [])];
  const field = (name: keyof Columns, label: string) => (
    <NativeSelect
      label={label}
      data={columns}
      value={value[name] ?? ''}
      onChange={(event) => onChange({ ...value, [name]: event.target.value || undefined })}
    />
  );
  return (
    <div className="columns">
      {field('textColumn', 'Text column')}
      {field('targetColumn', 'Target column')}
    </div>
  );
}
