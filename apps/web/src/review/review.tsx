import './review.css';
import { Button, Group, Kbd, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue, useDisclosure, useHotkeys } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { ResultRow, RowPage, ServedStatus } from '#schemas';
import { call, jobPath } from '../api/http.js';
import { isUnderWay } from '../api/queries.js';
import { count, countOf, Empty, Failure, Pager, Waiting } from '../shell/parts.js';
import { Labels } from './labels.js';
import { flagNotes, Row } from './row.js';

const limit = 50;
const unfiltered = { search: '', show: '', sort: '' };
const shows = [
  { value: '', label: 'All rows' },
  ...Object.keys(flagNotes).map((flag) => ({ value: flag, label: `Flagged ${flag}` })),
  { value: 'corrected', label: 'Corrected' },
  { value: 'uncorrected', label: 'Not corrected' },
];
const sorts = [
  { value: '', label: 'In the order of the input' },
  { value: 'confidence', label: 'Least confident first' },
  { value: '-confidence', label: 'Most confident first' },
];

/** Moves the focus to the next or the previous segment. */
function step(by: 1 | -1): void {
  const segments = [...document.querySelectorAll('.segment')];
  const here = segments.findIndex((segment) => segment.contains(document.activeElement));
  segments[here < 0 ? 0 : here + by]?.querySelector('button')?.focus();
}

export function Review({ job }: { job: ServedStatus }) {
  const [filter, setFilter] = useState(unfiltered);
  // A page of long rows ends early, so the way back is remembered.
  const [starts, setStarts] = useState<number[]>([]);
  const [showsLabels, { toggle }] = useDisclosure();
  const searchField = useRef<HTMLInputElement>(null);
  useHotkeys([
    ['j', () => step(1)],
    ['k', () => step(-1)],
    ['/', () => searchField.current?.focus(), { usePhysicalKeys: false }],
  ]);

  const [search] = useDebouncedValue(filter.search, 120);
  const { show, sort } = filter;
  const offset = starts.at(-1) ?? 0;
  const corrected = show.endsWith('corrected') ? show === 'corrected' : undefined;
  const query = { offset, limit, search, sort, corrected, flag: corrected === undefined ? show : undefined };
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ['rows', job.id, query, starts.length, job.rows.done, job.report?.finished],
    queryFn: ({ signal }) => call<RowPage>(`${jobPath(job.id)}/rows`, { query, signal }),
    placeholderData: keepPreviousData,
  });

  function change(part: Partial<typeof filter>): void {
    setFilter({ ...filter, ...part });
    setStarts([]);
  }

  /** A row that was corrected on this page may have left the filter, and the next page then starts sooner. */
  const stillCounts = (row: ResultRow) => corrected === undefined || corrected === Boolean(row.corrected);

  function turn(to: number[]): void {
    setStarts(to);
    window.scrollTo(0, 0);
  }

  if (job.rows.done === 0) {
    if (job.state === 'done')
      return (
        <Empty title="Nothing to review">
          <Text c="dimmed">The input has no rows.</Text>
        </Empty>
      );
    return (
      <Empty title="No rows are ready yet">
        <Text c="dimmed">
          {isUnderWay(job)
            ? 'They will appear here. The job goes on if you close this page.'
            : 'The job stopped before its first rows. What it had done is kept.'}
        </Text>
      </Empty>
    );
  }
  const total = data?.matching ?? data?.ready ?? 0;
  return (
    <Stack gap="sm">
      <Group gap="xs" role="search" className="filters">
        <TextInput
          ref={searchField}
          type="search"
          aria-label="Search"
          placeholder="Search ids, sources and translations"
          maxLength={1000}
          flex="1 1 16rem"
          value={filter.search}
          onChange={(event) => change({ search: event.target.value })}
        />
        <NativeSelect
          aria-label="Show"
          data={shows}
          value={show}
          onChange={(event) => change({ show: event.target.value })}
        />
        <NativeSelect
          aria-label="Sort"
          data={sorts}
          value={sort}
          onChange={(event) => change({ sort: event.target.value })}
        />
        {job.report && (
          <Button variant="default" fw={400} aria-expanded={showsLabels} onClick={toggle}>
            Confidence and pseudo-labels
          </Button>
        )}
      </Group>
      {showsLabels && job.report && <Labels job={job} />}
      <Failure error={error} retry={refetch} />
      {!data && !error && <Waiting>Reading the rows…</Waiting>}
      {data && (
        <Group justify="space-between" fz="sm" c="dimmed">
          <span role="status">
            {total < data.ready && `${count(total)} of `}
            {countOf(data.ready, 'row')}
          </span>
          <span className="keys">
            <Kbd size="xs">J</Kbd> <Kbd size="xs">K</Kbd> move · <Kbd size="xs">Enter</Kbd> open ·{' '}
            <Kbd size="xs">/</Kbd> search
          </span>
        </Group>
      )}
      {data?.rows.length === 0 && !isPlaceholderData && (
        <Empty title="No rows match">
          <Button variant="default" onClick={() => change(unfiltered)}>
            Show all rows
          </Button>
        </Empty>
      )}
      {data && data.rows.length > 0 && (
        <div className="card rows" aria-busy={isPlaceholderData}>
          <div className="sides headings" aria-hidden>
            <span>Source</span>
            <span>Translation</span>
            <span>Confidence</span>
          </div>
          {data.rows.map((row) => (
            <Row key={row.position} job={job} row={row} />
          ))}
        </div>
      )}
      {data && (
        <Pager
          offset={offset}
          shown={data.rows.length}
          total={total}
          onNext={() => turn([...starts, offset + data.rows.filter(stillCounts).length])}
          onPrevious={() => turn(starts.slice(0, -1))}
        />
      )}
    </Stack>
  );
}
