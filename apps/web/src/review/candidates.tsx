import { Button, Group, Text } from '@mantine/core';
import { diffArrays } from 'diff';
import { memo, useState } from 'react';
import type { Candidate } from '#schemas';
import { countOf, Tag } from '../shell/parts.js';

const shownAtFirst = 6;

/** Words with the space before them. `<gap>` and `Aššur-idī` are one word each, and so is each Chinese character. */
const wordsOf = (text: string) => text.match(/\s*(?:<\w+>|(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}'’-])+|\S)/gu) ?? [];

const WordDiff = memo(function WordDiff({ from, to }: { from: string; to: string }) {
  const parts = diffArrays(wordsOf(from), wordsOf(to), { comparator: (a, b) => a.trimStart() === b.trimStart() });
  return parts.map(({ value, added, removed }, i) => {
    const text = value.join('');
    const words = text.trimStart();
    // A dropped first word takes the place of the space that the next would have had.
    const space = text.slice(0, -words.length) || (i === 1 && parts[0].removed ? ' ' : '');
    const Mark = added ? 'ins' : 'del';
    return [space, added || removed ? <Mark key={i}>{words}</Mark> : words];
  });
});

interface Props {
  candidates: Candidate[];
  current: string;
  isBusy: boolean;
  onChoose(this: void, text: string): void;
}

export function Candidates({ candidates, current, isBusy, onChoose }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const winner = candidates[0].text;
  return (
    <div>
      <Text size="sm" fw={600}>
        {countOf(candidates.length, 'candidate')}
      </Text>
      <Text size="xs" c="dimmed" mb={4}>
        Ranked by utility, from 0 to 100: mainly agreement with the other draws. Words are <ins>added</ins> or{' '}
        <del>dropped</del> against the winner.
      </Text>
      <ol className="choices" aria-label="Candidates">
        {(showsAll ? candidates : candidates.slice(0, shownAtFirst)).map(({ text, count, utility, from }, rank) => (
          <li key={rank}>
            <span className="rank">{rank + 1}</span>
            <div>
              <div className="text" dir="auto">
                {rank === 0 ? text : <WordDiff from={winner} to={text} />}
              </div>
              <Group gap="xs" fz="xs" c="dimmed" className="text">
                {[utility !== null && `utility ${utility.toFixed(1)}`, countOf(count, 'draw'), from]
                  .filter(Boolean)
                  .join(' · ')}
                {rank === 0 && <Tag tone="accent">winner</Tag>}
              </Group>
            </div>
            {text === current ? (
              <Text size="xs" c="dimmed">
                In use
              </Text>
            ) : (
              <Button
                size="compact-xs"
                variant="default"
                disabled={isBusy || !text.trim()}
                aria-label={`Use candidate ${rank + 1}`}
                onClick={() => onChoose(text)}
              >
                Use
              </Button>
            )}
          </li>
        ))}
      </ol>
      {candidates.length > shownAtFirst && (
        <Button size="xs" variant="default" mt="xs" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? `Show the best ${shownAtFirst}` : `Show all ${candidates.length}`}
        </Button>
      )}
    </div>
  );
}
