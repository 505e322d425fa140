import './submit.css';
import { Button, Checkbox, Group, NativeSelect, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDebouncedValue, useDocumentTitle, useInputState } from '@mantine/hooks';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocation } from 'wouter';
import type { Preview, ServedStatus, ServerInfo } from '#schemas';
import { call } from '../api/http.js';
import { setStatus, useModels } from '../api/queries.js';
import { Failure, Waiting } from '../shell/parts.js';
import { InputFields, useInput } from './input.js';
import { ColumnFields, type Columns, FirstRows } from './preview.js';

const recipeNotes: Record<string, string> = {
  greedy: 'One candidate. The fastest.',
  beam: 'The likeliest of a few beams.',
  'deep-past': 'Diverse beams and samples, with a penalty on repetition.',
  mbr: 'Many candidates. The one that agrees most with the others wins.',
  fast: 'Like mbr, but stops early when the first candidates agree.',
};
const below: ('label' | 'input' | 'description')[] = ['label', 'input', 'description'];

function usePreview(request: object | undefined) {
  const [settled] = useDebouncedValue(JSON.stringify(request) as string | undefined, 200);
  return useQuery({
    queryKey: ['preview', settled],
    queryFn: ({ signal }) => call<Preview>('jobs/preview', { json: JSON.parse(settled!) as object, signal }),
    enabled: settled !== undefined,
    placeholderData: settled === undefined ? undefined : keepPreviousData,
  });
}

export function NewJobPage({ server }: { server: ServerInfo }) {
  useDocumentTitle('New job · Karum');
  const [, navigate] = useLocation();
  const served = useModels();
  const [columns, setColumns] = useState<Columns>({});
  const input = useInput(() => setColumns({}));
  const [picked, setPicked] = useState<string[]>();
  const [preset, setPreset] = useInputState('');
  const [recipe, setRecipe] = useInputState(server.defaultRecipe);
  const [name, setName] = useInputState('');
  const models = picked ?? (served.data?.length === 1 ? [served.data[0].name] : []);
  const request = input.request && {
    ...input.request,
    ...(input.request.file && columns),
    models,
    preset: preset || undefined,
  };
  const preview = usePreview(request);
  const submit = useMutation({
    mutationFn: () => {
      const label = name.trim() || (request?.texts && 'Pasted text');
      return call<ServedStatus>('jobs', { json: { ...request, recipe, name: label } });
    },
    onSuccess(status) {
      setStatus(status);
      navigate(`/jobs/${status.id}`, { state: { existed: status.existed } });
    },
  });
  const missing = (!request && 'Add a file or some text.') || (models.length === 0 && 'Choose a model.');

  return (
    <Stack>
      <Title order={1} size="h2">
        New job
      </Title>
      <Stack className="card" component="section">
        <Title order={2} size="h4">
          What to translate
        </Title>
        <InputFields {...input} />
        {request?.file && preview.data && (
          <ColumnFields preview={preview.data} chosen={columns} onChange={setColumns} />
        )}
      </Stack>
      <Stack className="card" component="section">
        <Title order={2} size="h4">
          How
        </Title>
        <Failure error={served.error} retry={served.refetch} />
        <Checkbox.Group
          label="Models"
          description="With several, the best of all their candidates is chosen."
          value={models}
          onChange={setPicked}
        >
          <div className="columns" style={{ marginTop: '0.6rem' }}>
            {served.data?.map(({ name, prefix, preset, workers }) => (
              <Checkbox
                key={name}
                value={name}
                label={name}
                description={[prefix?.replace(/:\s*$/, '') || preset, workers === 0 && 'no worker now']
                  .filter(Boolean)
                  .join(' · ')}
              />
            ))}
          </div>
          {served.data?.length === 0 && (
            <Text c="dimmed">This server has no models. Its operator adds them in KARUM_MODELS.</Text>
          )}
        </Checkbox.Group>
        <div className="columns">
          <NativeSelect
            label="Preset"
            description="How the text is normalised and split."
            inputWrapperOrder={below}
            value={preset}
            onChange={setPreset}
            data={[{ value: '', label: "The model's own" }, ...server.presets]}
          />
          <NativeSelect
            label="Recipe"
            description={recipeNotes[recipe]}
            inputWrapperOrder={below}
            value={recipe}
            onChange={setRecipe}
            data={server.recipes}
          />
          <TextInput
            label="Name"
            placeholder={input.upload.data?.name ?? 'Optional'}
            maxLength={200}
            value={name}
            onChange={setName}
          />
        </div>
        <Failure error={submit.error} />
        <Group>
          <Button disabled={Boolean(missing)} loading={submit.isPending} onClick={() => submit.mutate()}>
            Translate
          </Button>
          {missing && (
            <Text size="sm" c="dimmed">
              {missing}
            </Text>
          )}
        </Group>
      </Stack>
      {request && (
        <Stack className="card" component="section" gap="xs">
          <Group gap="xs" align="baseline">
            <Title order={2} size="h4">
              First rows
            </Title>
            {preview.data && (
              <Text size="sm" c="dimmed">
                with the preset {preview.data.preset}
              </Text>
            )}
          </Group>
          <Failure error={preview.error} retry={preview.refetch} />
          {preview.isPending && <Waiting>Reading…</Waiting>}
          {preview.data && <FirstRows preview={preview.data} />}
        </Stack>
      )}
    </Stack>
  );
}
