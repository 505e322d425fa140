import './submit.css';
import { Button, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle, useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ServedStatus, ServerInfo } from '#schemas';
import { call, hasStatus } from '../api/http.js';
import { setStatus } from '../api/queries.js';
import { Failure, Notice, Waiting } from '../shell/parts.js';
import { withControls } from './advice.js';
import { InputFields, useInput } from './input.js';
import { KnowledgeFields, useKnowledge } from './knowledge.js';
import { ColumnFields, type Columns, FirstRows } from './preview.js';
import { SettingFields, useSettings } from './settings.js';
import { usePreview } from './use-preview.js';

/** A file's own ids and notes are what a person matches the translations by. */
const defaultColumns: Columns = { keepColumns: true };

/** Pasted text is named by its first words, so that two such jobs can be told apart. */
function nameOf([first]: string[]): string {
  const characters = Array.from(first.trim().replace(/\s+/g, ' '));
  return characters.length > 40 ? `${characters.slice(0, 40).join('').trim()}…` : characters.join('');
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack className="card" component="section">
      <Title order={2} size="h4">
        {title}
      </Title>
      {children}
    </Stack>
  );
}

function Refusal({ error, retry }: Parameters<typeof Failure>[0]) {
  const isAdvice = error && (hasStatus(error, 400) || hasStatus(error, 413));
  return isAdvice ? <Notice tone="bad">{withControls(error.message)}</Notice> : <Failure error={error} retry={retry} />;
}

export function NewJobPage({ server }: { server: ServerInfo }) {
  useDocumentTitle('New job · Karum');
  const [, navigate] = useLocation();
  const [columns, setColumns] = useState(defaultColumns);
  const input = useInput(() => setColumns(defaultColumns));
  const settings = useSettings(server);
  const knowledge = useKnowledge();
  const [name, setName] = useInputState('');
  const request = input.request && {
    ...input.request,
    ...(input.request.file && columns),
    ...settings.request,
    ...knowledge.request,
  };
  const defaultName = request?.texts ? nameOf(request.texts) : undefined;
  const preview = usePreview(request);
  const submit = useMutation({
    mutationFn: (json: typeof request) =>
      call<ServedStatus>('jobs', { json: { ...json, name: name.trim() || defaultName } }),
    onSuccess(status) {
      setStatus(status);
      navigate(`/jobs/${status.id}`, { state: { existed: status.existed } });
    },
  });
  const submitError = JSON.stringify(submit.variables) === JSON.stringify(request) ? submit.error : null;
  const problem = preview.data?.problem;
  const obstacle =
    (!request && 'Add a file or some text.') ||
    (problem && 'The file cannot be read yet. The reason is beside it.') ||
    (knowledge.isPending && 'A file is being sent.') ||
    (settings.request.models.length === 0 && !knowledge.request.memory && 'Choose a model.');

  return (
    <Stack>
      <Title order={1} size="h2">
        New job
      </Title>
      <Section title="What to translate">
        <InputFields {...input} />
        {problem && <Notice tone="bad">{withControls(problem)}</Notice>}
        {request?.file && preview.data && (
          <ColumnFields preview={preview.data} chosen={columns} onChange={setColumns} />
        )}
      </Section>
      <Section title="How">
        <SettingFields {...settings} />
        <KnowledgeFields {...knowledge} />
        <TextInput
          label="Name"
          placeholder={input.upload.data?.name ?? defaultName ?? 'Optional'}
          maxLength={200}
          value={name}
          onChange={setName}
        />
        {submitError ? <Refusal error={submitError} /> : <Refusal error={preview.error} retry={preview.refetch} />}
        <Group>
          <Button
            disabled={Boolean(obstacle) || hasStatus(preview.error, 400)}
            loading={submit.isPending}
            onClick={() => submit.mutate(request)}
          >
            Translate
          </Button>
          {obstacle && (
            <Text size="sm" c="dimmed">
              {obstacle}
            </Text>
          )}
        </Group>
      </Section>
      {request && !problem && !preview.error && (
        <Section title="First rows">
          {preview.data ? <FirstRows preview={preview.data} /> : <Waiting>Reading…</Waiting>}
        </Section>
      )}
    </Stack>
  );
}
