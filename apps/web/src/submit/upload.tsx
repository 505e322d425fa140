import { Button, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { Upload } from '#schemas';
import { call } from '../api/http.js';
import { countOf } from '../shell/parts.js';

export const useUpload = (onStart?: () => void) =>
  useMutation({
    mutationFn: (file: File) => call<Upload>('files', { method: 'POST', query: { name: file.name }, body: file }),
    onMutate: onStart,
  });

export type Uploading = ReturnType<typeof useUpload>;

export function Uploaded({ file, remove, onRemove }: { file: Upload; remove: string; onRemove: () => void }) {
  return (
    <Group justify="space-between" gap="xs">
      <Text className="text">
        <b>{file.name}</b> · {countOf(file.bytes, 'byte')}
      </Text>
      <Button variant="default" size="xs" onClick={onRemove}>
        {remove}
      </Button>
    </Group>
  );
}
