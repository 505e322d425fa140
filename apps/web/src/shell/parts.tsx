import { Button, Group, Loader, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useConnection } from '../api/connection.js';
import { isPassing } from '../api/http.js';

export type Tone = 'accent' | 'good' | 'warn' | 'bad';

export const count = (value: number) => value.toLocaleString('en');
export const countOf = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function Tag({ tone, title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className="tag" data-tone={tone} title={title}>
      {children}
    </span>
  );
}

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

/** Why a request failed. Give `retry` for a read: in an outage the banner speaks for it, and it is made again. */
export function Failure({ error, retry }: { error: Error | null; retry?: () => unknown }) {
  const { fault, returnedAt } = useConnection();
  if (!error) return null;
  if (isPassing(error) && (fault ? retry : error.time <= returnedAt)) return null;
  return (
    <Notice tone="bad">
      <Group justify="space-between">
        {error.message}
        {retry && (
          <Button variant="default" size="xs" onClick={() => retry()}>
            Try again
          </Button>
        )}
      </Group>
    </Notice>
  );
}

export function Waiting({ children }: { children: string }) {
  return (
    <Group justify="center" p="xl" role="status">
      <Loader size="xs" />
      <Text c="dimmed">{children}</Text>
    </Group>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack className="card" align="center" ta="center" gap="xs" py={48}>
      <Text fw={600}>{title}</Text>
      {children}
    </Stack>
  );
}

interface PagerProps {
  offset: number;
  shown: number;
  total: number;
  onNext(this: void): void;
  onPrevious(this: void): void;
}

export function Pager({ offset, shown, total, onNext, onPrevious }: PagerProps) {
  if (offset === 0 && shown >= total) return null;
  return (
    <Group justify="center">
      <Button variant="default" disabled={offset === 0} onClick={onPrevious}>
        Previous
      </Button>
      <Text size="sm" c="dimmed">
        {shown > 0 ? `${count(offset + 1)}–${count(offset + shown)}` : 'None'} of {count(total)}
      </Text>
      <Button variant="default" disabled={offset + shown >= total} onClick={onNext}>
        Next
      </Button>
    </Group>
  );
}
