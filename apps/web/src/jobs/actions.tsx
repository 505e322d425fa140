import { Button, Group, Menu, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import type { AnyStatus, ServedStatus, ServerInfo } from '#schemas';
import { useDownload } from '../api/download.js';
import { call, jobPath } from '../api/http.js';
import { isUnderWay, queries, setStatus } from '../api/queries.js';
import { Failure } from '../shell/parts.js';

export const formatLabels: Record<ServerInfo['formats'][number], string> = {
  xlsx: 'Excel',
  csv: 'CSV',
  tsv: 'TSV',
  jsonl: 'JSON Lines',
  txt: 'Plain text',
  parquet: 'Parquet',
  submission: 'Kaggle submission',
};

const byLabelOrder = (a: string, b: string) =>
  Object.keys(formatLabels).indexOf(a) - Object.keys(formatLabels).indexOf(b);

/** The requests behind a job's buttons. */
export function useJobActions({ id }: AnyStatus) {
  const control = useMutation({
    mutationFn: (action: 'cancel' | 'retry') => call<AnyStatus>(`${jobPath(id)}/${action}`, { method: 'POST' }),
    onSuccess(status) {
      setStatus(status);
      return queries.invalidateQueries({ queryKey: ['jobs'] });
    },
  });
  return { control, download: useDownload() };
}

type Actions = ReturnType<typeof useJobActions>;

export function ActionFailures({ control, download }: Actions) {
  return (
    <>
      <Failure error={control.error} />
      <Failure error={download.error} />
    </>
  );
}

function Download({ job, server, download }: { job: ServedStatus; server: ServerInfo; download: Actions['download'] }) {
  const partial = job.state !== 'done';
  if (partial && job.rows.done === 0) return null;
  return (
    <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false} withinPortal={false}>
      <Menu.Target>
        <Button size="xs" variant={partial ? 'default' : 'filled'} loading={download.isPending}>
          {partial ? 'Download what is ready' : 'Download'}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {server.formats.toSorted(byLabelOrder).map((format) => (
          <Menu.Item
            key={format}
            onClick={() =>
              download.mutate({ path: `${jobPath(job.id)}/results`, query: { format, partial, byteOrderMark: true } })
            }
          >
            {formatLabels[format]}
            {format === 'xlsx' && (
              <Text size="xs" c="dimmed">
                Keeps ids such as 007 as typed
              </Text>
            )}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

function Delete({ job }: { job: AnyStatus }) {
  const [path, navigate] = useLocation();
  const [opened, { open, close }] = useDisclosure();
  const remove = useMutation({
    mutationFn: () => call(jobPath(job.id), { method: 'DELETE' }),
    async onSuccess() {
      await queries.invalidateQueries({ queryKey: ['jobs'], refetchType: 'all' });
      if (path !== '/') navigate('/');
    },
  });
  return (
    <>
      <Button size="xs" variant="default" onClick={open}>
        Delete
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title="Delete this job?"
        withCloseButton={false}
        lockScroll={false}
        centered
      >
        <Stack>
          <Text className="text">
            “{job.name}” goes for good, with {'training' in job ? 'its model' : 'its translations and every correction'}
            .
          </Text>
          <Failure error={remove.error} />
          <Group justify="end">
            <Button variant="default" onClick={close}>
              Keep it
            </Button>
            <Button color="red" loading={remove.isPending} onClick={() => remove.mutate()}>
              Delete for good
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}

export function JobActions({ job, server, control, download }: Actions & { job: AnyStatus; server: ServerInfo }) {
  const button = (action: 'cancel' | 'retry', label: string) => (
    <Button size="xs" variant="default" loading={control.isPending} onClick={() => control.mutate(action)}>
      {label}
    </Button>
  );
  return (
    <Group gap="xs">
      {isUnderWay(job) && button('cancel', 'Cancel')}
      {(job.state === 'cancelled' || job.state === 'interrupted') && button('retry', 'Resume')}
      {job.state === 'failed' && button('retry', 'Retry')}
      {'report' in job && Boolean(job.report?.flags.failed) && button('retry', 'Retry failed rows')}
      <Delete job={job} />
      {!('training' in job) && <Download job={job} server={server} download={download} />}
    </Group>
  );
}
