import { Group, Text } from '@mantine/core';
import { useRef, useState } from 'react';
import type { Flag, ResultRow, Segment, ServedStatus } from '#schemas';
import { count, Tag } from '../shell/parts.js';
import { OpenSegment } from './open-segment.js';

export const flagNotes: Record<Flag, string> = {
  empty: 'There was nothing to translate, or the model wrote nothing',
  cut: 'The translation reached the length limit',
  looping: 'The model repeated itself',
  numbers: 'The quantities differ from those of the source',
  short: 'Much of the source seems to be left out',
  unreadable: 'The model cannot read the source',
  retrieved: 'Taken from the memory of pairs',
  failed: 'No translation could be made',
};

function Flags({ flags }: { flags: Flag[] }) {
  return flags.map((flag) => (
    <Tag key={flag} tone={flag === 'failed' ? 'bad' : 'warn'} title={flagNotes[flag]}>
      {flag}
    </Tag>
  ));
}

function Confidence({ segment: { corrected, confidence } }: { segment: Segment }) {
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

function SegmentLine({ job, row, index }: { job: ServedStatus; row: ResultRow; index: number }) {
  const segment = row.segments[index];
  const [isOpen, setOpen] = useState(false);
  // Kept here, so that closing the segment by accident loses no typing.
  const draft = useState<string>();
  const opener = useRef<HTMLButtonElement>(null);
  const standing = segment.corrected ? 'corrected' : `confidence ${segment.confidence.toFixed(2)}`;

  function close(): void {
    setOpen(false);
    opener.current?.focus();
  }

  return (
    <div className="segment" data-open={isOpen || undefined} onKeyDown={({ key }) => key === 'Escape' && close()}>
      <div className="sides">
        <div className="text source" dir="auto">
          {segment.source}
        </div>
        <div>
          <div className="text translation" dir="auto">
            {segment.translation}
          </div>
          <Group gap={6}>
            <Flags flags={segment.flags} />
            {segment.error && (
              <Text size="sm" c="dimmed" className="text">
                {segment.error}
              </Text>
            )}
          </Group>
        </div>
        <button
          ref={opener}
          type="button"
          className="opener"
          title="See the candidates, or correct it"
          aria-label={`Row ${row.position + 1}, segment ${index + 1}, ${standing}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <Confidence segment={segment} />
        </button>
      </div>
      {isOpen && (
        <OpenSegment job={job} position={row.position} index={index} segment={segment} draft={draft} onSaved={close} />
      )}
    </div>
  );
}

export function Row({ job, row }: { job: ServedStatus; row: ResultRow }) {
  const { position, id, segments, reference } = row;
  return (
    <div className="row">
      <Group className="row-head" gap="0 0.6rem">
        <span>Row {count(position + 1)}</span>
        {id !== String(position) && <b className="text">{id}</b>}
        {segments.length > 1 && !row.corrected && <span>confidence {row.confidence.toFixed(2)}</span>}
        {segments.length === 0 && <Flags flags={row.flags} />}
      </Group>
      {segments.map((_, index) => (
        <SegmentLine key={index} job={job} row={row} index={index} />
      ))}
      {reference && <div className="row-head text">Reference: {reference}</div>}
    </div>
  );
}
