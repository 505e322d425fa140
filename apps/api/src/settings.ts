import { InputError } from '#errors';
import type { Precision } from '#checkpoint';
import { serverLimits } from '#schemas';
import type { EngineChoice } from '#karum';
import type { Limits } from '#translation';
import { openStore, type Store } from '#store';
import type { Address } from '#service';
import { isLoopback } from './access/origin.js';
import { readInputPrefixes } from './jobs/objects.js';

export interface ApiOptions extends Address {
  /** For jobs that name none. */
  precision?: Precision;
  maxFileBytes?: number;
  /** Runs the jobs on this machine, with no Redis. */
  local?: EngineChoice;
}

/** What the operator chose, as the controllers are given it. */
export class ApiSettings {
  constructor(
    readonly store: Store,
    readonly token: string | undefined,
    readonly precision: Precision,
    readonly limits: Limits,
    readonly inputPrefixes: string[],
  ) {}

  static async read({ host, precision, maxFileBytes = serverLimits.fileBytes, local }: ApiOptions) {
    const token = process.env.KARUM_API_TOKEN?.trim() || undefined;
    if (!token && host !== undefined && !isLoopback(host)) {
      throw new InputError(
        `Others could reach --host ${JSON.stringify(host)}. Set KARUM_API_TOKEN, or listen on 127.0.0.1.`,
      );
    }
    if (token && /[^ -~]/.test(token)) throw new InputError('KARUM_API_TOKEN must be printable ASCII.');
    const limits = { ...serverLimits, fileBytes: maxFileBytes };
    if (local) ({ precision } = await (await import('#engine')).resolveDevice(local.device ?? 'auto', precision));
    return new ApiSettings(await openStore(), token, precision ?? 'int8', limits, readInputPrefixes());
  }
}
