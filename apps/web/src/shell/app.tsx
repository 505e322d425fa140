import { Anchor, Container } from '@mantine/core';
import { Activity } from 'react';
import { Link, Route, Switch } from 'wouter';
import type { ServerInfo } from '#schemas';
import { useConnection } from '../api/connection.js';
import { ComparePage } from '../compare/compare-page.js';
import { JobPage } from '../jobs/job-page.js';
import { JobsPage } from '../jobs/jobs-page.js';
import { ModelsPage } from '../models/models-page.js';
import { NewJobPage } from '../submit/new-job-page.js';
import { TrainPage } from '../training/train-page.js';
import { Header } from './header.js';
import { Empty, Notice, Waiting } from './parts.js';
import { QueuesPage } from './queues-page.js';
import { SignIn } from './sign-in.js';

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
        <ModelsPage />
      </Route>
      <Route path="/train">
        <TrainPage server={server} />
      </Route>
      <Route path="/compare">
        <ComparePage />
      </Route>
      {server.hasQueues && <Route path="/queues" component={QueuesPage} />}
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
  const { server, fault, isLocked } = useConnection();
  return (
    <>
      <Header key={String(isLocked)} server={isLocked ? undefined : server} />
      <Container component="main" size="xl" py="lg">
        {fault && fault.status !== 401 && (
          <div className="outage">
            <Notice tone="bad">{fault.message} This page keeps trying.</Notice>
          </div>
        )}
        {isLocked && <SignIn />}
        {!server && !fault && !isLocked && <Waiting>Reaching the server…</Waiting>}
        {/* Hidden, not removed, so that what is being written outlives a session that expires. */}
        <Activity mode={isLocked ? 'hidden' : 'visible'}>{server && <Pages server={server} />}</Activity>
      </Container>
    </>
  );
}
