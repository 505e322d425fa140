import { Button, Group } from '@mantine/core';
import { Notice } from '../shell/parts.js';
import type { Correction } from './use-correction.js';

interface Props {
  correction: Correction;
  onKeep(this: void): void;
  onReplace(this: void): void;
}

/** Both texts, when a segment has changed since its draft was begun. */
export function Conflict({ correction: { segment, text }, onKeep, onReplace }: Props) {
  return (
    <Notice tone="bad">
      Someone else changed this segment meanwhile. Your text is not saved.
      <dl className="conflict">
        <dt>{segment.corrected ? 'Theirs' : "The machine's, since they withdrew the correction"}</dt>
        <dd className="text" dir="auto">
          {segment.translation}
        </dd>
        <dt>Yours</dt>
        <dd className="text" dir="auto">
          {text}
        </dd>
      </dl>
      <Group gap="xs">
        <Button size="xs" variant="default" onClick={onKeep}>
          Keep theirs
        </Button>
        <Button size="xs" variant="default" disabled={!text.trim()} onClick={onReplace}>
          Replace with yours
        </Button>
      </Group>
    </Notice>
  );
}
