import type { Fault } from '#schemas';

export type Query = Record<string, string | number | boolean | undefined>;

interface Call extends Pick<RequestInit, 'method' | 'body' | 'signal'> {
  query?: Query;
  json?: object;
  token?: string;
}

/** `status` is 0 when the server did not answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

export const jobPath = (id: string) => `jobs/${encodeURIComponent(id)}`;

export function urlOf(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `v1/${path}${given.length > 0 ? `?${search}` : ''}`;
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
  }).catch(() => {
    throw new ApiError(0, 'The server does not answer. Check that Karum is still running.');
  });
  if (response.ok) return response;
  const fault = (await response.json().catch(() => undefined)) as Fault | undefined;
  throw new ApiError(response.status, fault?.message ?? `The server answered ${response.status}.`);
}

/** Calls the HTTP API. */
export async function call<T>(path: string, options?: Call): Promise<T> {
  const response = await send(path, options);
  return (response.status === 204 ? undefined : await response.json()) as T;
}
