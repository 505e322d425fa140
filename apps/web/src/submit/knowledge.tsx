import { Button, FileButton, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import type { JobList } from '#schemas';
import { call } from '../api/http.js';
import { originOf } from '../jobs/facts.js';
import { Failure } from '../shell/parts.js';
import { Uploaded, type Uploading, useUpload } from './upload.js';

/** The memory and the glossary of a new job. */
export function useKnowledge() {
  const [address] = useSearchParams();
  const [corrected, setCorrected] = useState(address.get('memory') ?? '');
  const memory = useUpload(() => setCorrected(''));
  const glossary = useUpload();
  const request = { memory: memory.data?.id ?? (corrected || undefined), glossary: glossary.data?.id };
  return { request, isPending: memory.isPending || glossary.isPending, memory, glossary, corrected, setCorrected };
}

function FileField({ what, upload }: { what: string; upload: Uploading }) {
  if (upload.data) return <Uploaded file={upload.data} remove={`Remove the ${what}`} onRemove={upload.reset} />;
  // The key makes a new input after each try, or choosing the same file again would do nothing.
  return (
    <Group gap="xs">
      <FileButton key={upload.submittedAt} onChange={(file) => file && upload.mutate(file)}>
        {(props) => (
          <Button {...props} variant="default" loading={upload.isPending}>
            Upload a {what}
          </Button>
        )}
      </FileButton>
      <Failure error={upload.error} />
    </Group>
  );
}

function JobField({ value, onChange }: { value: string; onChange: (job: string) => void }) {
  const { data } = useQuery({ queryKey: ['jobs', 'recent'], queryFn: () => call<JobList>('jobs') });
  const jobs = (data?.jobs ?? []).filter((job) => !('training' in job) && job.rows.done > 0);
  const choices = jobs.map((job) => ({ value: job.id, label: `${job.name} · ${originOf(job)}` }));
  // A link may name a job that is older than those listed.
  if (value && !jobs.some(({ id }) => id === value)) choices.unshift({ value, label: value });
  return (
    <NativeSelect
      label="Or use a job's corrections"
      value={value}
      onChange={(event) => onChange(event.target.value)}
      data={[{ value: '', label: 'None' }, ...choices]}
    />
  );
}

function Heading({ title, children }: { title: string; children: string }) {
  return (
    <div>
      <Text size="sm" fw={600}>
        {title}
      </Text>
      <Text size="xs" c="dimmed">
        {children}
      </Text>
    </div>
  );
}

export function KnowledgeFields({ memory, glossary, corrected, setCorrected }: ReturnType<typeof useKnowledge>) {
  return (
    <div className="columns">
      <Stack gap="xs">
        <Heading title="Memory">Pairs that are known to be right, in the columns source and translation.</Heading>
        <FileField what="memory" upload={memory} />
        {!memory.data && <JobField value={corrected} onChange={setCorrected} />}
      </Stack>
      <Stack gap="xs">
        <Heading title="Glossary">Terms and their translations, in the same columns, or an onomasticon.</Heading>
        <FileField what="glossary" upload={glossary} />
      </Stack>
    </div>
  );
}
