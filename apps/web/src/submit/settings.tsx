import { Checkbox, NativeSelect, Text, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useId } from 'react';
import { useSearchParams } from 'wouter';
import type { ModelList, ServerInfo } from '#schemas';
import { useModels } from '../api/queries.js';
import { Failure } from '../shell/parts.js';

const recipeNotes: Record<string, string> = {
  greedy: 'One candidate. The fastest.',
  beam: 'The likeliest of a few beams.',
  'deep-past': 'Diverse beams and samples, with a penalty on repetition.',
  mbr: 'Many candidates. The one that agrees most with the others wins.',
  fast: 'Like mbr, but stops early when the first candidates agree.',
};
const below: ('label' | 'input' | 'description')[] = ['label', 'input', 'description'];

type Model = ModelList['models'][number];

/** The models, languages, preset and recipe of a new job. */
export function useSettings(server: ServerInfo) {
  const [address] = useSearchParams();
  const served = useModels();
  const [chosen, choose] = useSetState({
    models: address.has('model') ? address.getAll('model') : undefined,
    from: '',
    to: '',
    preset: '',
    recipe: server.defaultRecipe,
  });
  const models = chosen.models ?? (served.data?.length === 1 ? [served.data[0].name] : []);
  const given = (value: string) => value.trim() || undefined;
  const request = {
    models,
    from: given(chosen.from),
    to: given(chosen.to),
    preset: given(chosen.preset),
    recipe: chosen.recipe,
  };
  return { request, server, served, chosen, choose };
}

type Settings = ReturnType<typeof useSettings>;

const noteOf = ({ from, to, prefix, preset, workers, training }: Model) =>
  [
    training?.name,
    to ? `${from ?? ''} → ${to}` : prefix?.replace(/:\s*$/, '') || preset,
    workers === 0 && 'no worker now',
  ]
    .filter(Boolean)
    .join(' · ');

function ModelField({ request: { models }, served, choose }: Settings) {
  // A link may name a model that is not listed, which must be seen to be ticked.
  const unlisted = models.filter((name) => served.data?.every((model) => model.name !== name));
  return (
    <Checkbox.Group
      label="Models"
      description="With several, the best of all their candidates is chosen."
      value={models}
      onChange={(names) => choose({ models: names })}
    >
      <div className="columns text" style={{ marginTop: '0.6rem' }}>
        {served.data?.map((model) => (
          <Checkbox key={model.name} value={model.name} label={model.name} description={noteOf(model)} />
        ))}
        {unlisted.map((name) => (
          <Checkbox key={name} value={name} label={name} description="not in this server's list" />
        ))}
      </div>
      {served.data?.length === 0 && (
        <Text c="dimmed">This server has no models. Its operator adds them in KARUM_MODELS.</Text>
      )}
    </Checkbox.Group>
  );
}

const sides = {
  from: { label: 'From', description: 'The language of the text, such as en.' },
  to: { label: 'To', description: 'The language to write, such as de.' },
};

function LanguageField({ side, request, served, chosen, choose }: Settings & { side: keyof typeof sides }) {
  const list = useId();
  const models = served.data?.filter(({ name }) => request.models.includes(name)) ?? [];
  const codes = new Set(models.flatMap((model) => model.languages ?? []));
  return (
    <div>
      <TextInput
        {...sides[side]}
        inputWrapperOrder={below}
        placeholder={models.at(0)?.[side] ?? (codes.size > 0 ? 'Choose one' : "The model's own")}
        list={list}
        maxLength={50}
        autoCapitalize="none"
        spellCheck={false}
        value={chosen[side]}
        onChange={(event) => choose({ [side]: event.target.value })}
      />
      <datalist id={list}>
        {[...codes].map((code) => (
          <option key={code} value={code} />
        ))}
      </datalist>
    </div>
  );
}

export function SettingFields(settings: Settings) {
  const { server, served, chosen, choose } = settings;
  return (
    <>
      <Failure error={served.error} retry={served.refetch} />
      <ModelField {...settings} />
      <div className="columns">
        <LanguageField {...settings} side="from" />
        <LanguageField {...settings} side="to" />
        <NativeSelect
          label="Preset"
          description="How the text is normalised and split."
          inputWrapperOrder={below}
          value={chosen.preset}
          onChange={(event) => choose({ preset: event.target.value })}
          data={[{ value: '', label: "The model's own" }, ...server.presets]}
        />
        <NativeSelect
          label="Recipe"
          description={recipeNotes[chosen.recipe]}
          inputWrapperOrder={below}
          value={chosen.recipe}
          onChange={(event) => choose({ recipe: event.target.value })}
          data={server.recipes}
        />
      </div>
    </>
  );
}
