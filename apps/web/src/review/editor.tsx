import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react';
import { Failure } from '../shell/parts.js';
import { Conflict } from './conflict.js';
import type { Correction } from './use-correction.js';

export function Editor({ correction, onAdvance }: { correction: Correction; onAdvance(this: void, by: 1 | -1): void }) {
  const { segment, draft, text, hasConflict, canSave, isSaving, error, type, save, put } = correction;
  const [discarded, setDiscarded] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  // Before the next key is handled, or it would act as a shortcut.
  useLayoutEffect(() => {
    const field = box.current!;
    field.focus({ preventScroll: true });
    field.setSelectionRange(field.value.length, field.value.length);
    field.scrollIntoView({ block: 'center' });
  }, []);

  /** The button that was pressed may go away, and the keyboard must not be left with nothing. */
  const andRefocus = (action: () => void) => () => {
    action();
    box.current!.focus();
  };

  function discard(): void {
    setDiscarded(text);
    correction.discard();
  }

  function saveAndAdvance({ repeat }: KeyboardEvent | globalThis.KeyboardEvent): void {
    // A key that is held down would mark segments as right unread.
    if (repeat || hasConflict) return;
    if (canSave) save();
    onAdvance(1);
  }

  const isSame = text.trim() === segment.translation;
  return (
    <Stack
      gap="xs"
      onKeyDown={getHotkeyHandler([
        ['mod+Enter', saveAndAdvance],
        ['mod+S', () => canSave && save()],
        ['alt+ArrowDown', () => onAdvance(1)],
        ['alt+ArrowUp', () => onAdvance(-1)],
      ])}
    >
      <Textarea
        ref={box}
        label="Your translation"
        autosize
        spellCheck
        dir="auto"
        value={text}
        onChange={(event) => type(event.target.value)}
      />
      {hasConflict ? (
        <Conflict correction={correction} onKeep={andRefocus(discard)} onReplace={andRefocus(correction.saveAnyway)} />
      ) : (
        <Group gap="xs">
          <Button size="xs" disabled={!canSave} onClick={andRefocus(save)}>
            {isSame && !segment.corrected ? 'Mark as right' : 'Save correction'}
          </Button>
          {draft && !isSaving && (
            <Button size="xs" variant="default" onClick={andRefocus(discard)}>
              Discard draft
            </Button>
          )}
          {!draft && discarded !== undefined && (
            <Button size="xs" variant="default" onClick={andRefocus(() => type(discarded))}>
              Bring back draft
            </Button>
          )}
          {segment.corrected && (
            <Button size="xs" variant="default" disabled={isSaving} onClick={andRefocus(() => put())}>
              Withdraw correction
            </Button>
          )}
          <Text size="xs" c="dimmed" role="status">
            {isSaving ? 'Saving…' : draft && 'Draft, not saved yet'}
          </Text>
          <Text size="xs" c="dimmed" ml="auto" className="keys">
            Ctrl+Enter saves and goes on · Ctrl+S saves · Alt+↓ skips · Esc closes
          </Text>
        </Group>
      )}
      <Failure error={error} />
    </Stack>
  );
}
