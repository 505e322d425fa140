import { Checkbox, Stack, Text, Textarea, VisuallyHidden } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useState } from 'react';
import type { JobRequestInput } from '#schemas';
import { Failure, Waiting } from '../shell/parts.js';
import { Uploaded, useUpload } from './upload.js';

/** The file or the pasted text of a new job. `request` is undefined until there is one. */
export function useInput(onNewFile: () => void) {
  const [pasted, setPasted] = useState('');
  const [isOneText, setOneText] = useState(false);
  const upload = useUpload(onNewFile);
  const texts = (isOneText ? [pasted] : pasted.split('\n')).filter((text) => text.trim());
  let request: Pick<JobRequestInput, 'file' | 'texts'> | undefined;
  if (upload.data) request = { file: upload.data.id };
  else if (!upload.isPending && texts.length > 0) request = { texts };
  return { request, upload, pasted, setPasted, isOneText, setOneText };
}

export function InputFields({ upload, pasted, setPasted, isOneText, setOneText }: ReturnType<typeof useInput>) {
  const [isOver, setOver] = useState(false);
  const take = (files?: FileList | null) => files?.[0] && upload.mutate(files[0]);
  // The whole window takes a file: one dropped beside the target would otherwise replace the page.
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') take(event.dataTransfer.files);
  };
  useWindowEvent('dragover', onDrag);
  useWindowEvent('dragleave', onDrag);
  useWindowEvent('drop', onDrag);

  if (upload.isPending) return <Waiting>{`Sending ${upload.variables.name}…`}</Waiting>;
  if (upload.data) return <Uploaded file={upload.data} remove="Use something else" onRemove={upload.reset} />;
  return (
    <>
      <Failure error={upload.error} />
      <div className="columns">
        <label className="drop" data-over={isOver || undefined}>
          <Text span fw={500}>
            Drop a file, or choose one
          </Text>
          <Text span size="sm" c="dimmed">
            CSV, TSV, Excel, text, JSON Lines or Parquet
          </Text>
          <VisuallyHidden>
            <input type="file" onChange={(event) => take(event.target.files)} />
          </VisuallyHidden>
        </label>
        <Stack gap="xs">
          <Textarea
            label="Or paste text, one row on each line"
            rows={4}
            resize="vertical"
            spellCheck={false}
            value={pasted}
            onChange={(event) => setPasted(event.target.value)}
          />
          <Checkbox
            label="The lines are one text, such as a tablet"
            checked={isOneText}
            onChange={(event) => setOneText(event.target.checked)}
          />
        </Stack>
      </div>
    </>
  );
}
