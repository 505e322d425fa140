import { Box, Checkbox, NativeSelect, TextInput } from '@mantine/core';
import type { JobTraining } from '#schemas';
import { useModels } from '../api/queries.js';
import { labelOf } from '../models/facts.js';

type NewSize = NonNullable<JobTraining['new']>;

const newSizes: NewSize[] = ['tiny', 'small', 'base'];
/** No model's name has a colon. */
const newPrefix = 'new:';

const numberFields = {
  epochs: 'Epochs',
  steps: 'Steps, in place of epochs',
  batchSize: 'Pairs in a step',
  learningRate: 'Learning rate',
};

/** The fields of a request that hold the form's `base`, and what its `RunFields` say. An empty field is left to the server. */
export function runOf(base: string, form: FormData): JobTraining {
  const textOf = (field: string) => (form.get(field) as string | null)?.trim() || undefined;
  const numbers = Object.keys(numberFields).map((field) => [field, textOf(field) && Number(textOf(field))] as const);
  return {
    ...(base.startsWith(newPrefix) ? { new: base.slice(newPrefix.length) as NewSize } : { model: base }),
    ...Object.fromEntries(numbers),
    name: textOf('name'),
    from: textOf('from'),
    to: textOf('to'),
    preset: textOf('preset') as JobTraining['preset'],
    // A prompt's last space counts.
    prefix: (form.get('prefix') as string) || undefined,
    lora: form.has('lora') || undefined,
  };
}

export function BaseFields({ value, onChange }: { value: string; onChange: (base: string) => void }) {
  const models = (useModels().data ?? []).map((model) => ({ value: model.name, label: labelOf(model) }));
  const fresh = newSizes.map((size) => ({ value: newPrefix + size, label: `A new ${size} model` }));
  const isListed = [...models, ...fresh].some((option) => option.value === value);
  const data = [
    ...(isListed ? [] : [{ value, label: value || 'Choose a model' }]),
    { group: 'Go on from', items: models },
    { group: 'Start from random weights', items: fresh },
  ];
  return (
    <>
      <div className="columns">
        <NativeSelect label="Start from" data={data} value={value} onChange={(event) => onChange(event.target.value)} />
        <TextInput name="name" label="Name" placeholder="Optional" maxLength={200} />
      </div>
      {!value.startsWith(newPrefix) && (
        <Checkbox
          name="lora"
          label="Train a LoRA adapter, which takes less memory and leaves the weights as they are"
        />
      )}
    </>
  );
}

export function RunFields({ presets }: { presets: string[] }) {
  return (
    <Box className="columns" mt="sm">
      {Object.entries(numberFields).map(([name, label]) => (
        <TextInput key={name} name={name} label={label} type="number" min={0} step="any" placeholder="Automatic" />
      ))}
      <TextInput name="from" label="From language" placeholder="A code, such as en" />
      <TextInput name="to" label="To language" placeholder="A code, such as de" />
      <NativeSelect name="preset" label="Preset" data={[{ value: '', label: 'Automatic' }, ...presets]} />
      <TextInput name="prefix" label="Prompt" placeholder="Automatic" />
    </Box>
  );
}
