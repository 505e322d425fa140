import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';

export type LogLine = Record<string, unknown> & { msg: string };

/** Waits until `look` gives something. */
export async function until<T>(what: string, look: () => T | Promise<T>, seconds = 100): Promise<NonNullable<T>> {
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await setTimeout(25)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited ${seconds} s for ${what}.`);
}

/** A service in a process of its own, with all that it has logged. */
export class ServiceProcess {
  readonly log: LogLine[] = [];
  readonly child: ChildProcess;
  readonly ended: Promise<unknown[]>;
  private readonly killNow = () => this.child.kill('SIGKILL');

  constructor(
    args: string[],
    private readonly env: Record<string, string>,
  ) {
    const child = spawn(process.execPath, args, {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    createInterface({ input: child.stderr }).on('line', (line) => {
      this.log.push(/^\{.*\}$/.test(line) ? (JSON.parse(line) as LogLine) : { msg: line });
    });
    this.child = child;
    process.once('exit', this.killNow);
    this.ended = once(child, 'close').finally(() => process.off('exit', this.killNow));
  }

  get isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** The lines that have all of these fields. */
  lines(fields: Partial<LogLine>): LogLine[] {
    return this.log.filter((line) => Object.entries(fields).every(([key, value]) => line[key] === value));
  }

  /** Waits until it listens. A process of several workers listens once for each. */
  async url(index = 0): Promise<string> {
    await until('a service to listen', () => this.lines({ msg: 'listening' })[index] ?? !this.isRunning);
    const line = this.lines({ msg: 'listening' })[index];
    if (line) return line.url as string;
    await this.ended;
    throw new Error(`A service did not start:\n${this.log.map(({ msg }) => msg).join('\n')}`);
  }

  /** A sample such as `karum_queue_waiting{queue="reduce"}`. */
  async metric(sample: string): Promise<number> {
    const headers = { authorization: `Bearer ${this.env.KARUM_API_TOKEN}` };
    const lines = (await (await fetch(`${await this.url()}/metrics`, { headers })).text()).split('\n');
    return Number(lines.find((line) => line.startsWith(`${sample} `))?.slice(sample.length) ?? 0);
  }

  kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<unknown[]> {
    this.child.kill(signal);
    return this.ended;
  }
}
