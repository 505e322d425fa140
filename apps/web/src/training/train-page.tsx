import { Button, Group, Radio, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import type { AnyRequestInput, AnyStatus, JobTraining, ServerInfo } from '#schemas';
import { call, jobPath } from '../api/http.js';
import { JobSelect, useFinishedJobs } from '../compare/job-select.js';
import { Card } from '../shell/card.js';
import { Failure } from '../shell/parts.js';
import { JobPairs, type Threshold } from './job-pairs.js';
import { ColumnFields, type Columns, PairsFile, useUpload } from './pairs-file.js';
import { BaseFields, RunFields, runOf } from './run-fields.js';

export function TrainPage({ server }: { server: ServerInfo }) {
  useDocumentTitle('Train · Karum');
  const [, navigate] = useLocation();
  const [address, setAddress] = useSearchParams();
  const remember = (name: string, value: string) =>
    setAddress({ ...Object.fromEntries(address), [name]: value }, { replace: true });
  const jobs = useFinishedJobs().data ?? [];
  const job = address.get('job') ?? '';
  const base = address.get('model') ?? jobs.find(({ id }) => id === job)?.settings.models[0]?.pinned.name ?? '';
  const [source, setSource] = useState(job ? 'job' : 'file');
  const [threshold, setThreshold] = useState<Threshold>({ isOn: true, minConfidence: 0.5 });
  const [columns, setColumns] = useState<Columns & { file?: string }>({});
  const [pairs, validation] = [useUpload(), useUpload()];
  const file = pairs.data?.id;
  const chosenColumns = columns.file === file ? columns : {};

  function submit(run: JobTraining) {
    const minConfidence = threshold.isOn ? threshold.minConfidence : undefined;
    if (source === 'job') return call<AnyStatus>(`${jobPath(job)}/train`, { json: { ...run, minConfidence } });
    const plan = {
      ...run,
      kind: 'train',
      stages: [{ files: [{ ...chosenColumns, file: file! }] }],
    } satisfies AnyRequestInput;
    return call<AnyStatus>('jobs', { json: plan });
  }
  const start = useMutation({
    mutationFn: (form: FormData) => submit({ ...runOf(base, form), validation: validation.data?.id }),
    onSuccess: ({ id, existed }) => navigate(`/jobs/${id}`, { state: { existed } }),
  });

  const lacking = !(source === 'job' ? job : file) ? 'Choose the pairs.' : !base && 'Choose a model to start from.';
  return (
    <form
      onChange={() => start.isError && start.reset()}
      onSubmit={(event) => {
        event.preventDefault();
        start.mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack>
        <Title order={1} size="h2">
          Train a model
        </Title>
        <Card gap="sm" title="Pairs">
          <Radio.Group aria-label="Where the pairs come from" value={source} onChange={setSource}>
            <Group>
              <Radio value="file" label="A file of texts with their translations" />
              <Radio value="job" label="A finished job's corrections" />
            </Group>
          </Radio.Group>
          {source === 'job' ? (
            <>
              <JobSelect label="Job" jobs={jobs} value={job} onChange={(id) => remember('job', id)} />
              {job && <JobPairs job={job} value={threshold} onChange={setThreshold} />}
            </>
          ) : (
            <>
              <PairsFile label="Choose a file of pairs" upload={pairs} />
              {file && (
                <ColumnFields file={file} value={chosenColumns} onChange={(value) => setColumns({ ...value, file })} />
              )}
            </>
          )}
        </Card>
        <Card gap="sm" title="Model">
          <BaseFields value={base} onChange={(model) => remember('model', model)} />
          <details>
            <summary>Length, learning rate, languages and preset</summary>
            <RunFields presets={server.presets} />
          </details>
        </Card>
        <Card gap="sm" title="Validation">
          <Text size="sm" c="dimmed">
            The checkpoint that scores best on these pairs becomes the model. Without a file, a share of the pairs is
            held out, if there are enough.
          </Text>
          <PairsFile label="Choose a validation file" upload={validation} />
        </Card>
        <Failure error={start.error} />
        <Group>
          <Button type="submit" disabled={Boolean(lacking) || validation.isPending} loading={start.isPending}>
            Start training
          </Button>
          <Text size="sm" c="dimmed">
            {lacking || 'It goes on if you close this page.'}
          </Text>
        </Group>
      </Stack>
    </form>
  );
}
