import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { Term, Weights } from '#mbr';
import type { AnyStatus, ServedStatus } from '#schemas';
import { call, jobPath } from '../api/http.js';
import { setStatus } from '../api/queries.js';
import { Failure } from '../shell/parts.js';
import './choose-again.css';

const meanings: Record<Exclude<Term, `scores.${string}`>, string> = {
  'bleu-chrf': 'Agreement by both',
  chrf: 'Agreement in characters',
  bleu: 'Agreement in phrases',
  difflib: 'Agreement in long runs',
  cosine: 'Agreement in word counts',
  jaccard: 'Agreement in distinct words',
  faithfulness: "The source's numbers and gaps",
  probability: "The model's own",
  length: 'Longer is better',
  rating: 'With several models',
  reverse: 'With a reverse model',
  memory: 'With a memory',
  names: 'With an onomasticon',
};

function weightsIn(form: FormData): Weights {
  const weights = [...form].map(([term, typed]) => [term, Number(typed)] as const);
  return Object.fromEntries(weights.filter(([, weight]) => weight !== 0));
}

/** Selects again from a finished job's candidates, by a mix of terms. */
export function ChooseAgain({ job: { id, utility }, onDone }: { job: ServedStatus; onDone: () => void }) {
  const present: Weights = typeof utility === 'string' ? { [utility]: 1 } : utility;
  const select = useMutation({
    mutationFn: (weights: Weights) => call<AnyStatus>(`${jobPath(id)}/select`, { json: { utility: weights } }),
    onSuccess(status) {
      setStatus(status);
      onDone();
    },
  });
  return (
    <form
      className="card"
      aria-label="Utility"
      onSubmit={(event) => {
        event.preventDefault();
        select.mutate(weightsIn(new FormData(event.currentTarget)));
      }}
    >
      <Stack gap="sm">
        <Text size="sm">
          Give a weight to each term that should count. The job keeps its candidates and its corrections.
        </Text>
        <div className="weights">
          {Object.entries(meanings).map(([term, meaning]) => (
            <TextInput
              key={term}
              name={term}
              label={term}
              description={meaning}
              type="number"
              step="any"
              size="xs"
              placeholder="0"
              defaultValue={present[term as Term]}
            />
          ))}
        </div>
        <Failure error={select.error} />
        <Group gap="xs">
          <Button type="submit" size="xs" loading={select.isPending}>
            Choose with these weights
          </Button>
          <Button variant="default" size="xs" onClick={onDone}>
            Close
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
