// How every view learns of an outage, of the server's return and of the end of a session: one request, made often.
import type { Query } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import type { ServerInfo } from '#schemas';
import { type ApiError, call, isPassing } from './http.js';
import { queries } from './queries.js';

const checkMilliseconds = 2000;
/** Only this request has a time limit. Others, such as an upload, may rightly take minutes. */
const patienceMilliseconds = 4000;

interface Connection {
  /** Its last answer, which is kept through an outage. */
  server?: ServerInfo;
  /** Why the last check failed, if it did. */
  fault?: ApiError;
  /** When the last outage ended. */
  returnedAt: number;
  isLocked: boolean;
}

let connection: Connection = { returnedAt: 0, isLocked: false };
const listeners = new Set<() => void>();
/** Checks overlap, and a late answer must not undo a newer one. */
const checks = { begun: 0, heard: 0 };

function update(change: Partial<Connection>): void {
  connection = { ...connection, ...change };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const useConnection = (): Connection => useSyncExternalStore(subscribe, () => connection);

/** Reads that failed are made again. So are those in flight during an outage, which may never be answered. */
async function readAgain(wasAway: boolean): Promise<void> {
  const isStuck = ({ state }: Query) => (state.fetchStatus === 'fetching' ? wasAway : isPassing(state.error));
  const stuck = new Set(queries.getQueryCache().findAll({ type: 'active', predicate: isStuck }));
  const predicate = (query: Query) => stuck.has(query);
  await queries.cancelQueries({ predicate });
  await queries.refetchQueries({ predicate });
}

export async function checkConnection(): Promise<Connection> {
  const check = ++checks.begun;
  const { server, fault } = await call<ServerInfo>('server', {
    signal: AbortSignal.timeout(patienceMilliseconds),
  }).then(
    (server) => ({ server, fault: undefined }),
    (fault: ApiError) => ({ server: undefined, fault }),
  );
  if (check < checks.heard) return connection;
  checks.heard = check;
  if (fault) {
    update({ fault, isLocked: connection.isLocked || fault.status === 401 });
  } else {
    void readAgain(connection.fault !== undefined);
    const isNews = connection.fault || JSON.stringify(server) !== JSON.stringify(connection.server);
    const returnedAt = connection.fault ? Date.now() : connection.returnedAt;
    if (isNews) update({ server, fault, returnedAt, isLocked: false });
  }
  return connection;
}

/** Locks the page, and drops all that it has read. */
export function lock(): void {
  checks.heard = ++checks.begun;
  update({ server: undefined, isLocked: true });
  queries.clear();
}

export function watchConnection(): void {
  const checkAfter = (error: unknown) => isPassing(error) && !connection.fault && void checkConnection();
  queries.getQueryCache().config.onError = queries.getMutationCache().config.onError = checkAfter;
  // A browser slows the timers of a tab that is out of sight.
  document.addEventListener('visibilitychange', () => void checkConnection());
  const keepChecking = () => void checkConnection().then(() => setTimeout(keepChecking, checkMilliseconds));
  keepChecking();
}
