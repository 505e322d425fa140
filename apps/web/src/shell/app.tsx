import { Anchor, Button, Container, Group, Text, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Link, Route, Switch, useLocation } from 'wouter';
import type { ServerInfo } from '#schemas';
import { call, hasStatus } from '../api/http.js';
import { useServer } from '../api/queries.js';
import { JobPage } from '../jobs/job-page.js';
import { JobsPage } from '../jobs/jobs-page.js';
import { NewJobPage } from '../submit/new-job-page.js';
import { ModelsPage } from '../models/models-page.js';
import { TrainPage } from '../training/train-page.js';
import { ComparePage } from '../compare/compare-page.js';
import icon from './icon.svg';
import { Empty, Failure } from './parts.js';
import { SignIn } from './sign-in.js';

function Header({ server }: { server?: ServerInfo }) {
  const [location] = useLocation();
  // By default Mantine writes a <style> element to hold transitions back.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const signOut = useMutation({
    mutationFn: () => call('session', { method: 'DELETE' }),
    onSettled: () => window.location.reload(),
  });
  const link = (href: string, label: string) => (
    <Link href={href} aria-current={location === href ? 'page' : undefined}>
      {label}
    </Link>
  );
  return (
    <header className="top">
      <Container size="xl" py="sm">
        <Group gap="md">
          <Group gap="xs" mr="xs">
            <img src={icon} alt="" width={24} height={24} />
            <Text fw={650} size="lg">
              Karum
            </Text>
          </Group>
          {server && (
            <Group component="nav" gap="md">
              {link('/', 'Jobs')}
              {link('/new', 'New job')}
              {link('/train', 'Train')}
              {link('/models', 'Models')}
              {server.hasQueues && <a href="queues">Queues</a>}
              <a href="docs">API</a>
            </Group>
          )}
          <Group gap="xs" ml="auto">
            <Button variant="default" size="xs" onClick={() => setColorScheme(other)}>
              {other === 'dark' ? 'Dark' : 'Light'} theme
            </Button>
            {server?.hasToken && (
              <Button variant="default" size="xs" onClick={() => signOut.mutate()}>
                Sign out
              </Button>
            )}
          </Group>
        </Group>
      </Container>
    </header>
  );
}

function Pages({ server }: { server: ServerInfo }) {
  return (
    <Switch>
      <Route path="/">
        <JobsPage server={server} />
      </Route>
      <Route path="/new">
        <NewJobPage server={server} />
      </Route>
      <Route path="/models">
        <ModelsPage server={server} />
      </Route>
      <Route path="/train">
        <TrainPage server={server} />
      </Route>
      <Route path="/compare">
        <ComparePage server={server} />
      </Route>
      <Route path="/jobs/:id">{({ id }) => <JobPage key={id} id={id} server={server} />}</Route>
      <Route>
        <Empty title="There is no such page">
          <Anchor component={Link} href="/">
            See the jobs
          </Anchor>
        </Empty>
      </Route>
    </Switch>
  );
}

export function App() {
  const { data: server, error, refetch } = useServer();
  const isSignedOut = hasStatus(error, 401);
  return (
    <>
      <Header server={isSignedOut ? undefined : server} />
      <Container component="main" size="xl" py="lg">
        {isSignedOut ? <SignIn /> : <Failure error={error} retry={refetch} />}
        {/* Hidden, not removed, so that a correction being written outlives the end of a session. */}
        <div hidden={isSignedOut}>{server && <Pages server={server} />}</div>
      </Container>
    </>
  );
}
