import { useHotkeys } from '@mantine/hooks';
import { useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { SegmentPage } from '#schemas';

type Direction = 1 | -1;

const openerOf = (key: string) => document.querySelector<HTMLElement>(`[data-segment="${key}"] .opener`);
const focusedKey = () => document.activeElement?.closest<HTMLElement>('[data-segment]')?.dataset.segment;

interface Options {
  page: SegmentPage;
  /** Names the search, filter, sort and start that gave the page. */
  view: string;
  open?: string;
  setOpen(this: void, key: string | undefined): void;
  turnTo(this: void, from: string): void;
}

/** Moves through the segments by keyboard, and on to the next page at the end of one. */
export function useQueue({ page, view, open, setOpen, turnTo }: Options) {
  const keys = page.segments.map(({ key }) => key);
  /** A step that waits for its page. */
  const crossing = useRef<{ from: string; by: Direction; opens: boolean }>(undefined);
  const lastView = useRef(view);

  function goTo(key: string, opens: boolean): void {
    if (opens) setOpen(key);
    else openerOf(key)?.focus();
  }

  function close(): void {
    crossing.current = undefined;
    if (open) goTo(open, false);
    setOpen(undefined);
  }

  /** The last segment of all stays open, so that typing on after a save does not act as shortcuts. */
  function step(by: Direction, opens: boolean): void {
    const from = opens ? open : focusedKey();
    const target = from ? keys[keys.indexOf(from) + by] : keys[0];
    const start = by > 0 ? page.next : page.previous;
    if (target) goTo(target, opens);
    else if (from && start) {
      crossing.current = { from, by, opens };
      turnTo(start);
    }
  }

  const arrive = useEffectEvent(() => {
    const crossed = crossing.current;
    crossing.current = undefined;
    setOpen(undefined);
    if (!crossed) return;
    // The first and the last page may overlap the one that was left.
    const index = keys.indexOf(crossed.from);
    const target = index < 0 ? keys.at(crossed.by > 0 ? 0 : -1) : keys[index + crossed.by];
    if (target) goTo(target, crossed.opens);
  });
  useLayoutEffect(() => {
    if (view !== lastView.current) arrive();
    lastView.current = view;
  }, [view]);

  useHotkeys([
    ['j', () => step(1, false)],
    ['k', () => step(-1, false)],
  ]);
  return { close, advance: (by: Direction) => step(by, true) };
}
