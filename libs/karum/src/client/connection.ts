import { setTimeout } from 'node:timers/promises';
import { InputError, messageOf } from '#errors';
import { faultSchema } from '#schemas';

export interface ClientOptions {
  /** Default: `KARUM_API_TOKEN`. */
  token?: string;
  signal?: AbortSignal;
  /** How long to keep trying when a server that has answered before stops answering. Default: 600. */
  patienceSeconds?: number;
  /** Hears of the start of each such outage. */
  onOutage?: (reason: string) => void;
}

/** The server refused a request, for the reason in the message. */
export class RefusedError extends InputError {
  override name = 'RefusedError';

  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

class OutageError extends Error {}

export interface Call extends Pick<RequestInit, 'method' | 'body'> {
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
}

/** Requests to one server. */
export class Connection {
  private readonly base: URL;
  private readonly token?: string;
  /** A server that never answered is more likely a wrong address than an outage. */
  private hasAnswered = false;
  private outageSince?: number;

  constructor(
    address: string,
    private readonly options: ClientOptions,
  ) {
    const url = URL.canParse(address) ? new URL(address.replace(/\/?$/, '/')) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new InputError(
        'Give the server as an address such as http://127.0.0.1:8080. A token goes in KARUM_API_TOKEN.',
      );
    }
    this.base = url;
    this.token = (options.token ?? process.env.KARUM_API_TOKEN)?.trim();
    // fetch would quote the header in its error.
    if (/[^ -~]/.test(this.token ?? '')) throw new InputError('The token has a character that is not printable ASCII.');
  }

  /** Repeats `attempt` through an outage. */
  async patiently<T>(attempt: () => Promise<T>): Promise<T> {
    const { signal, patienceSeconds = 600, onOutage } = this.options;
    for (let pause = 100; ; pause = Math.min(2 * pause, 2000)) {
      try {
        return await attempt();
      } catch (error) {
        const outage = this.outageIn(error);
        if (!this.hasAnswered) throw outage;
        if (this.outageSince === undefined) onOutage?.(outage.message);
        this.outageSince ??= Date.now();
        if (Date.now() - this.outageSince >= patienceSeconds * 1000) throw outage;
        await setTimeout(pause, undefined, { signal });
      }
    }
  }

  async send(path: string, { query = {}, headers, ...init }: Call = {}): Promise<Response> {
    const url = new URL(`v1/${path}`, this.base);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    const response = await fetch(url, {
      ...init,
      headers: { ...headers, ...(this.token && { authorization: `Bearer ${this.token}` }) },
      signal: this.options.signal,
      duplex: 'half',
      // To follow a redirect, fetch would keep the whole of an upload in memory.
      redirect: 'error',
    });
    this.hasAnswered = true;
    if (!response.ok) throw await this.faultOf(response);
    this.outageSince = undefined;
    return response;
  }

  private async faultOf(response: Response): Promise<Error> {
    const { status, statusText } = response;
    const fault = faultSchema.safeParse(await response.json().catch(() => undefined)).data;
    const message = fault?.message ?? `${this.base.href} answered ${status} ${statusText}. Is it a Karum server?`;
    if (status < 500) return new RefusedError(status, message);
    return status === 500 ? new Error(message) : new OutageError(message);
  }

  /** Throws any error that is no outage. fetch wraps the faults of the network, and of a body, in a TypeError. */
  private outageIn(error: unknown): Error {
    if (error instanceof OutageError) return error;
    if (!(error instanceof TypeError && error.cause instanceof Error)) throw error;
    const { cause } = error;
    if (!('code' in cause) && cause.name !== 'Error') throw cause;
    return new OutageError(`Cannot reach ${this.base.href}: ${messageOf(cause) || error.message}`, { cause });
  }
}
