import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useRef } from 'react';
import { type ChangeView, useField, type View } from './address.js';
import { flagNotes } from './flags.js';

const selects = [
  {
    name: 'flag',
    label: 'Flags',
    data: [
      { value: '', label: 'Flagged or not' },
      { value: 'any', label: 'Flagged' },
      ...Object.keys(flagNotes).map((flag) => ({ value: flag, label: `Flagged ${flag}` })),
    ],
  },
  {
    name: 'show',
    label: 'Show',
    data: [
      { value: '', label: 'Corrected or not' },
      { value: 'uncorrected', label: 'Not corrected' },
      { value: 'corrected', label: 'Corrected' },
      { value: 'drafts', label: 'Your drafts' },
    ],
  },
  {
    name: 'sort',
    label: 'Sort',
    data: [
      { value: '', label: 'In the order of the input' },
      { value: 'confidence', label: 'Least confident first' },
      { value: '-confidence', label: 'Most confident first' },
    ],
  },
] as const;

export function Filters({ view, change, hasLabels }: { view: View; change: ChangeView; hasLabels: boolean }) {
  // Back leaves a search in one step, and not a letter at a time.
  const [search, setSearch] = useField(view.search, (typed) =>
    change({ search: typed, from: '' }, { replace: view.search !== '' }),
  );
  const searchField = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => searchField.current?.focus(), { usePhysicalKeys: false }]]);
  const showsDrafts = view.show === 'drafts';
  return (
    <Group gap="xs" role="search" className="filters">
      <TextInput
        ref={searchField}
        type="search"
        aria-label="Search"
        placeholder="Search ids, sources and translations"
        maxLength={1000}
        flex="1 1 16rem"
        disabled={showsDrafts}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={({ key }) => key === 'Enter' && document.querySelector<HTMLElement>('.opener')?.focus()}
      />
      {selects.map(({ name, label, data }) => (
        <NativeSelect
          key={name}
          aria-label={label}
          data={data}
          disabled={showsDrafts && name !== 'show'}
          value={view[name]}
          onChange={(event) => change({ [name]: event.target.value, from: '' })}
        />
      ))}
      {hasLabels && (
        <Button
          variant="default"
          fw={400}
          aria-expanded={view.threshold !== ''}
          onClick={() => change({ threshold: view.threshold ? '' : '0.5' }, { replace: true })}
        >
          Confidence and pseudo-labels
        </Button>
      )}
    </Group>
  );
}
