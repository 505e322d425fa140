import { useEffect, useEffectEvent } from 'react';
import type { ListedSegment, SegmentPage, ServedStatus } from '#schemas';
import { Pager } from '../shell/parts.js';
import { SegmentLine } from './segment-line.js';
import { useQueue } from './use-queue.js';
import { useCurrent } from './use-segments.js';

/** The next page is asked for this many segments ahead, so that a reviewer on a slow link need not wait for it. */
const lookAhead = 3;

function areAdjacent(first?: ListedSegment, second?: ListedSegment): boolean {
  if (!first || !second || first.after?.position !== second.position) return false;
  return second.segment === (first.position === second.position ? first.segment + 1 : 0);
}

interface Props {
  job: ServedStatus;
  shown: { view: string; search?: string; page: SegmentPage };
  isChanging: boolean;
  open?: string;
  setOpen(this: void, key: string | undefined): void;
  turnTo(this: void, from: string): void;
  prefetch(this: void, from: string): void;
}

export function SegmentList({
  job,
  shown: { view, search, page },
  isChanging,
  open,
  setOpen,
  turnTo,
  prefetch,
}: Props) {
  const segments = useCurrent(job, page, search);
  const { close, advance } = useQueue({ page, view, open, setOpen, turnTo });
  const upcoming = segments.slice(-lookAhead).some(({ key }) => key === open) ? page.next : undefined;
  const fetchAhead = useEffectEvent(prefetch);
  useEffect(() => {
    if (upcoming) fetchAhead(upcoming);
  }, [upcoming]);

  function turn(from?: string): void {
    if (from) turnTo(from);
    window.scrollTo(0, 0);
  }

  if (segments.length === 0) return null;
  return (
    <>
      <div className="card rows" aria-busy={isChanging}>
        <div className="sides headings" aria-hidden>
          <span>Source</span>
          <span>Translation</span>
          <span>Confidence</span>
        </div>
        {segments.map((segment, i) => (
          <SegmentLine
            key={segment.key}
            job={job}
            listed={segment}
            isOpen={segment.key === open}
            follows={areAdjacent(segments[i - 1], segment)}
            isFollowed={areAdjacent(segment, segments[i + 1])}
            onOpen={() => setOpen(segment.key)}
            onClose={close}
            onAdvance={advance}
          />
        ))}
      </div>
      <Pager
        offset={page.offset}
        shown={segments.length}
        total={page.matching}
        onNext={() => turn(page.next)}
        onPrevious={() => turn(page.previous)}
      />
    </>
  );
}
