import { Injectable } from '@nestjs/common';
import type { JobStatus, ServedStatus } from '#schemas';
import { isUnderWay, jobStatus } from '#jobs';
import { redactStatus } from '../access/redact.js';
import { Dispatch } from '../dispatch/dispatch.js';
import { ApiSettings } from '../settings.js';

/** Statuses as the API shows them. */
@Injectable()
export class Statuses {
  constructor(
    private readonly settings: ApiSettings,
    private readonly dispatch: Dispatch,
  ) {}

  async of(id: string): Promise<ServedStatus> {
    return this.shown(await jobStatus(this.settings.store, id));
  }

  async shown(status: JobStatus): Promise<ServedStatus> {
    const shown = redactStatus(status, this.settings.store.location);
    if (!isUnderWay(status)) return shown;
    const needed = shown.generated.filter(({ done, total }) => done < total || status.state === 'planning');
    const workers = await Promise.all(needed.map(({ model }) => this.dispatch.workers(model)));
    const waitingFor = needed.filter((_, index) => workers[index] === 0).map(({ model }) => model);
    // A pace measured before the last worker left would promise an end that is not coming.
    return waitingFor.length > 0 ? { ...shown, waitingFor, secondsLeft: undefined } : shown;
  }
}
