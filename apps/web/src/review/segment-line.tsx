import { Group } from '@mantine/core';
import type { ListedSegment, ServedStatus } from '#schemas';
import { count, Tag, type Tone } from '../shell/parts.js';
import { Flags } from './flags.js';
import { Marked } from './marked.js';
import { OpenSegment } from './open-segment.js';
import { type Correction, useCorrection } from './use-correction.js';

function Place({ listed, headsRow }: { listed: ListedSegment; headsRow: boolean }) {
  const { position, segment, segmentsInRow, id, marks } = listed;
  return (
    <Group className="row-head" gap="0 0.6rem">
      <span>Row {count(position + 1)}</span>
      {id !== String(position) && (
        <b className="text">
          <Marked text={id} marks={marks.id} />
        </b>
      )}
      {segmentsInRow > 1 && !headsRow && (
        <span>
          segment {count(segment + 1)} of {count(segmentsInRow)}
        </span>
      )}
    </Group>
  );
}

function Neighbour({ segment, side }: { segment: ListedSegment; side: 'before' | 'after' }) {
  const neighbour = segment[side];
  if (!neighbour) return null;
  return (
    <div className="sides neighbour">
      <div className="text" dir="auto">
        {neighbour.source}
      </div>
      <div className="text" dir="auto">
        {neighbour.translation}
      </div>
      <span>{neighbour.position === segment.position ? `segment ${side}` : `row ${side}`}</span>
    </div>
  );
}

function Confidence({ segment: { corrected, confidence } }: { segment: ListedSegment }) {
  if (corrected) return <Tag tone="good">corrected</Tag>;
  return (
    <>
      <span className="gauge">
        <span style={{ width: `${100 * confidence}%` }} />
      </span>
      {confidence.toFixed(2)}
    </>
  );
}

/** What has become of text that the server does not have yet. */
function unsavedOf({ draft, isSaving, hasConflict, error }: Correction): { label: string; tone: Tone } | undefined {
  if (isSaving) return { label: 'saving', tone: 'accent' };
  if (hasConflict) return { label: 'conflict', tone: 'bad' };
  if (error) return { label: 'not saved', tone: 'bad' };
  return draft && { label: 'draft', tone: 'accent' };
}

interface Props {
  job: ServedStatus;
  listed: ListedSegment;
  isOpen: boolean;
  /** Whether the lines above and below are its neighbours in the input, which then need not be shown again. */
  follows: boolean;
  isFollowed: boolean;
  onOpen(this: void): void;
  onClose(this: void): void;
  onAdvance(this: void, by: 1 | -1): void;
}

export function SegmentLine({ job, listed, isOpen, follows, isFollowed, onOpen, onClose, onAdvance }: Props) {
  const correction = useCorrection(job.id, listed);
  const { segment, draft } = correction;
  const unsaved = unsavedOf(correction);
  const standing = segment.corrected ? 'corrected' : `confidence ${segment.confidence.toFixed(2)}`;
  const name = [`Row ${segment.position + 1}`, `segment ${segment.segment + 1}`, standing, unsaved?.label];
  const continuesRow = follows && segment.segment > 0;
  return (
    <div
      className="segment"
      data-segment={segment.key}
      data-open={isOpen || undefined}
      data-continues={continuesRow || undefined}
      onKeyDown={({ key, nativeEvent }) => isOpen && key === 'Escape' && !nativeEvent.isComposing && onClose()}
    >
      {!continuesRow && <Place listed={segment} headsRow={isFollowed && segment.segment === 0} />}
      {isOpen && !follows && <Neighbour segment={segment} side="before" />}
      <div className="sides">
        <div className="text source" dir="auto">
          <Marked text={segment.source} marks={segment.marks.source} />
        </div>
        <div>
          <div className="text translation" dir="auto">
            <Marked text={segment.translation} marks={segment.marks.translation} />
          </div>
          <Flags segment={segment} />
          {unsaved && !isOpen && (
            <div className="reason unsaved text">
              <Tag tone={unsaved.tone}>{unsaved.label}</Tag> <bdi>{draft?.text}</bdi>
            </div>
          )}
        </div>
        <button
          type="button"
          className="opener"
          title="See the candidates, or correct it"
          aria-label={name.filter(Boolean).join(', ')}
          aria-expanded={isOpen}
          onClick={isOpen ? onClose : onOpen}
        >
          <Confidence segment={segment} />
        </button>
      </div>
      {isOpen && !isFollowed && <Neighbour segment={segment} side="after" />}
      {segment.reference && <div className="row-head text">Reference: {segment.reference}</div>}
      {isOpen && <OpenSegment job={job} correction={correction} onAdvance={onAdvance} />}
    </div>
  );
}
