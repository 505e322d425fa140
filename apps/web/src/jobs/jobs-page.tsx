import { Anchor, Button, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDebouncedValue, useDocumentTitle } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link, Redirect, useSearchParams } from 'wouter';
import type { JobList, ServerInfo } from '#schemas';
import { call } from '../api/http.js';
import { isUnderWay, pollMilliseconds } from '../api/queries.js';
import { Empty, Failure, Notice, Pager, Waiting } from '../shell/parts.js';
import { JobSummary } from './summary.js';

const limit = 20;

const queryOf = (search: string, page = 1) =>
  new URLSearchParams({ ...(search && { search }), ...(page > 1 && { page: String(page) }) });

function NoJobs({ search }: { search: string }) {
  return search ? (
    <Empty title="No job matches">
      <Text c="dimmed">The search looks at each job's name, its file's name and the start of its id.</Text>
    </Empty>
  ) : (
    <Empty title="No jobs yet">
      <Text c="dimmed">A job translates a file or some pasted text. It goes on if you close this page.</Text>
      <Anchor component={Link} href="/new">
        Translate something
      </Anchor>
    </Empty>
  );
}

export function JobsPage({ server }: { server: ServerInfo }) {
  useDocumentTitle('Jobs · Karum');
  const [address, setAddress] = useSearchParams();
  const typed = address.get('search') ?? '';
  const page = Number(/^[1-9]\d{0,8}$/.exec(address.get('page') ?? '')?.[0] ?? 1);
  const [search] = useDebouncedValue(typed, 150);
  const offset = (page - 1) * limit;
  const { data, error, isPending, isFetching, refetch } = useQuery({
    queryKey: ['jobs', search, offset],
    queryFn: ({ signal }) => call<JobList>('jobs', { query: { search, offset, limit }, signal }),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: true,
    refetchInterval: ({ state }) => pollMilliseconds[state.data?.jobs.some(isUnderWay) ? 'moving' : 'still'],
  });
  // Deletions can leave a page past the end.
  const lastPage = data && !isFetching && search === typed ? Math.max(Math.ceil(data.total / limit), 1) : page;

  function turn(to: number): void {
    setAddress(queryOf(typed, to));
    window.scrollTo(0, 0);
  }

  return (
    <Stack>
      {page > lastPage && <Redirect replace to={`/?${queryOf(typed, lastPage)}`} />}
      <Group gap="sm">
        <Title order={1} size="h2" mr="auto">
          Jobs
        </Title>
        <TextInput
          type="search"
          aria-label="Search the jobs"
          placeholder="Search by name or id"
          flex="1 1 8rem"
          maw={320}
          maxLength={200}
          value={typed}
          onChange={(event) => setAddress(queryOf(event.target.value), { replace: true })}
        />
        <Button component={Link} href="/new">
          New job
        </Button>
      </Group>
      <Failure error={error} retry={refetch} />
      {isPending && <Waiting>Looking for jobs…</Waiting>}
      {data?.total === 0 && <NoJobs search={search} />}
      {data?.damaged?.map(({ id, error }) => (
        <Notice key={id} tone="bad">
          {error}
        </Notice>
      ))}
      {data?.jobs.map((job) => (
        <article key={job.id} className="card">
          <JobSummary
            job={job}
            server={server}
            title={
              <Anchor component={Link} href={`/jobs/${job.id}`} fw={600} size="lg">
                {job.name}
              </Anchor>
            }
          />
        </article>
      ))}
      {data && (
        <Pager
          offset={offset}
          shown={data.jobs.length + (data.damaged?.length ?? 0)}
          total={data.total}
          onNext={() => turn(page + 1)}
          onPrevious={() => turn(page - 1)}
        />
      )}
    </Stack>
  );
}
