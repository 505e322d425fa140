import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { isUnderWay, jobStatus, reduceQueue, trainQueue } from '#jobs';
import { type AnyStatus, recipeNameOf } from '#schemas';
import { placesOf, redact, redactStatus } from '../access/redact.js';
import { Dispatch } from '../dispatch/dispatch.js';
import { ApiSettings } from '../settings.js';

/** Statuses as the API shows them. */
@Injectable()
export class Statuses {
  /** The latest reading of each job, which all who watch it share. */
  private readonly readings = new LRUCache<string, { time: number; status: Promise<AnyStatus> }>({ max: 1000 });

  constructor(
    private readonly settings: ApiSettings,
    private readonly dispatch: Dispatch,
  ) {}

  /** The store's part of it may be `maxAge` milliseconds old. What the job waits for is always fresh. */
  async of(id: string, maxAge = 0): Promise<AnyStatus> {
    let reading = this.readings.get(id);
    if (!reading || performance.now() - reading.time >= maxAge) {
      this.readings.set(id, (reading = { time: performance.now(), status: jobStatus(this.settings.store, id) }));
    }
    return this.shown(await reading.status);
  }

  forget(id: string): void {
    this.readings.delete(id);
  }

  async shown(status: AnyStatus): Promise<AnyStatus> {
    const { location } = this.settings.store;
    const named = 'training' in status ? status : { ...status, recipe: recipeNameOf(status.settings.recipe) };
    const shown = redactStatus(named, location);
    if (!isUnderWay(status)) return shown;
    const isPlanning = status.state === 'planning';
    const generated = 'training' in shown ? [] : shown.generated;
    const models = generated.filter(({ done, total }) => done < total || isPlanning).map(({ model }) => model);
    const others = 'training' in shown ? [trainQueue] : isPlanning || models.length === 0 ? [reduceQueue] : [];
    const { fault, waiting, waitingFor } = await this.dispatch.holdUp(status.id, models, others);
    // A pace measured before the job was held up would promise an end that is not coming.
    const still = { rate: undefined, secondsLeft: undefined };
    if (fault) return redactStatus({ ...status, ...still, state: 'failed', error: fault }, location);
    return waiting ? { ...shown, ...still, waiting: redact(waiting, placesOf(status, location)), waitingFor } : shown;
  }
}
