import { useDebouncedCallback } from '@mantine/hooks';
import { useState } from 'react';
import { useSearchParams } from 'wouter';

const names = ['search', 'flag', 'show', 'sort', 'from', 'threshold'] as const;

/** The review's state. An empty value is the default, and is left out of the address. */
export type View = Record<(typeof names)[number], string>;
export type ChangeView = (part: Partial<View>, options?: { replace?: boolean }) => void;

export function useView(): [View, ChangeView] {
  const [params, setParams] = useSearchParams();
  const view = Object.fromEntries(names.map((name) => [name, params.get(name) ?? ''])) as View;
  const change: ChangeView = (part, options) =>
    setParams((now) => Object.entries({ ...Object.fromEntries(now), ...part }).filter(([, value]) => value), options);
  return [view, change];
}

/** A value that is typed or dragged. It reaches the address after a pause, since browsers limit how often that may change. */
export function useField<T>(inAddress: T, commit: (value: T) => void): [T, (value: T) => void] {
  const [pending, setPending] = useState<T>();
  const commitSoon = useDebouncedCallback((value: T) => {
    commit(value);
    setPending(undefined);
  }, 120);
  function set(value: T): void {
    setPending(value);
    commitSoon(value);
  }
  return [pending ?? inAddress, set];
}
