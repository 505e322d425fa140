import { Stack, Text, Title } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'wouter';
import type { Comparison, Difference, DifferencePage } from '#schemas';
import { call, jobPath } from '../api/http.js';
import { count, countOf, Failure, Pager, Waiting } from '../shell/parts.js';
import { changedWords } from './changed-words.js';
import { Table } from './table.js';

export interface JobPair {
  first: string;
  second: string;
}

const limit = 25;

function Side({ side, other }: { side: Difference['first']; other: string }) {
  const words = changedWords(side.translation, other).map(({ word, isChanged }, i) =>
    isChanged ? <mark key={i}>{word}</mark> : word,
  );
  return (
    <>
      <div dir="auto">{words}</div>
      <Text size="xs" c="dimmed">
        {side.translation === '' && 'empty · '}confidence {side.confidence.toFixed(2)}
      </Text>
    </>
  );
}

function rowOf({ position, id, segment, source, reference, first, second }: Difference) {
  const place = (
    <>
      <div dir="auto">{source}</div>
      {reference && <Text size="sm">Reference: {reference}</Text>}
      <Text size="xs" c="dimmed">
        id {id}
        {segment !== undefined && ` · segment ${segment + 1}`}
      </Text>
    </>
  );
  const cells = [
    place,
    <Side key="first" side={first} other={second.translation} />,
    <Side key="second" side={second} other={first.translation} />,
  ];
  return { key: `${position}/${segment}`, cells };
}

export function Differences({ first, second, comparison }: JobPair & { comparison: Comparison }) {
  const { differing, segments } = comparison;
  const [address, setAddress] = useSearchParams();
  const page = Math.max(1, Math.min(Math.floor(Number(address.get('page'))) || 1, Math.ceil(differing / limit)));
  const offset = (page - 1) * limit;
  const turnTo = (other: number) => setAddress({ first, second, page: String(other) });
  const { data, error, isLoading, refetch } = useQuery({
    queryKey: ['differences', first, second, offset],
    queryFn: ({ signal }) =>
      call<DifferencePage>(`${jobPath(first)}/differences`, { query: { with: second, offset, limit }, signal }),
    placeholderData: keepPreviousData,
    enabled: differing > 0,
    gcTime: 0,
  });
  return (
    <Stack className="card" component="section" gap="xs">
      <Title order={2} size="h5">
        {differing === 0
          ? 'No segment differs'
          : `${count(differing)} of ${countOf(segments, 'segment')} translated differently`}
      </Title>
      <Failure error={error} retry={refetch} />
      {isLoading && <Waiting>Finding the segments…</Waiting>}
      {data && <Table columns={['Source', 'First', 'Second']} rows={data.differences.map(rowOf)} />}
      <Pager
        offset={offset}
        shown={Math.min(limit, differing - offset)}
        total={differing}
        onNext={() => turnTo(page + 1)}
        onPrevious={() => turnTo(page - 1)}
      />
    </Stack>
  );
}
