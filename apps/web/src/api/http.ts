import type { Fault } from '#schemas';

export type Query = Record<string, string | number | boolean | undefined>;

interface Call extends Pick<RequestInit, 'method' | 'body' | 'signal'> {
  query?: Query;
  json?: object;
  token?: string;
}

/** `status` is 0 when the server did not answer. */
export class ApiError extends Error {
  readonly time = Date.now();

  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

/** Whether the fault lies with the connection or the session, and not with the request. A proxy answers 502 or 504. */
export const isPassing = (error: unknown): error is ApiError =>
  error instanceof ApiError && [0, 401, 502, 503, 504].includes(error.status);

export const jobPath = (id: string) => `jobs/${encodeURIComponent(id)}`;

export function urlOf(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `v1/${path}${given.length > 0 ? `?${search}` : ''}`;
}

function unanswered(): never {
  throw new ApiError(0, 'The server does not answer. Check that Karum is still running.');
}

/** Gives the response to a request that succeeds. After signing in, the session's cookie stands for the token. */
export async function send(path: string, { query, json, token, ...init }: Call = {}): Promise<Response> {
  const response = await fetch(urlOf(path, query), {
    ...(json && { method: 'POST', body: JSON.stringify(json) }),
    ...init,
    headers: {
      ...(json && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
    },
  }).catch(unanswered);
  if (response.ok) return response;
  // The server's own words are for programs.
  if (response.status === 401) throw new ApiError(401, 'You are signed out. Sign in, and try again.');
  const fault = (await response.json().catch(() => undefined)) as Fault | undefined;
  throw new ApiError(response.status, fault?.message ?? `The server answered ${response.status}.`);
}

/** Calls the HTTP API. */
export async function call<T>(path: string, options?: Call): Promise<T> {
  const response = await send(path, options);
  return (response.status === 204 ? undefined : await response.json().catch(unanswered)) as T;
}
