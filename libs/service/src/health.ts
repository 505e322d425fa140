import { setTimeout } from 'node:timers/promises';
import type { Log } from './log.js';

/** Throws, or rejects, with the reason when all is not well. */
type Check = () => unknown;

const patienceMilliseconds = 3000;

class Checks {
  private readonly checks = new Map<string, Check>();
  /** A check that hangs is not started again beside itself, or probes would pile up during an outage. */
  private readonly running = new Map<string, Promise<boolean>>();

  constructor(private readonly log: Log) {}

  add(name: string, check: Check): void {
    this.checks.set(name, check);
  }

  /** The names of the checks that fail or do not answer. Probes need no token, so the reasons go to the log. */
  async failing(): Promise<string[]> {
    const late = setTimeout(patienceMilliseconds, false, { ref: false });
    const names = [...this.checks.keys()];
    const answers = names.map((name) => Promise.race([this.running.get(name) ?? this.start(name), late]));
    const passed = await Promise.all(answers);
    return names.filter((_, index) => !passed[index]);
  }

  private start(check: string): Promise<boolean> {
    const answer = Promise.resolve()
      .then(this.checks.get(check))
      .then(() => true)
      .catch((err: unknown) => {
        this.log.warn({ err, check }, 'check failed');
        return false;
      })
      .finally(() => this.running.delete(check));
    this.running.set(check, answer);
    return answer;
  }
}

export class Health {
  /** Behind `/healthz`: fails when the service has stopped making progress, which a restart would cure. */
  readonly live: Checks;
  /** Behind `/readyz`: fails while something that the service needs is away. */
  readonly ready: Checks;

  constructor(log: Log) {
    this.live = new Checks(log);
    this.ready = new Checks(log);
  }
}
