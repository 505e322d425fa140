import { InputError } from '#errors';
import type { Precision } from '#checkpoint';
import type { EngineChoice, KarumStore } from '#karum';
import { type ServeOptions, serverLimits } from '#schemas';
import { serviceSettings } from '#service';
import type { Limits } from '#translation';
import { isLoopback } from './access/origin.js';

export interface ApiOptions extends ServeOptions {
  /** Runs the jobs on this machine, with no Redis. */
  isLocal?: boolean;
}

/** What the operator's flags chose. The variables are in `ServiceSettings`. */
export class ApiSettings {
  private constructor(
    readonly store: KarumStore,
    /** For jobs that name none. Without one, each worker uses its device's best. */
    readonly precision: Precision | undefined,
    readonly limits: Limits,
    /** Undefined in a cluster. */
    readonly engine?: EngineChoice,
  ) {}

  static async read(store: KarumStore, options: ApiOptions): Promise<ApiSettings> {
    const { host, maxFileBytes = serverLimits.fileBytes, isLocal, device = 'auto', threads } = options;
    if (!serviceSettings().token && host !== undefined && !isLoopback(host)) {
      throw new InputError(
        `Others could reach --host ${JSON.stringify(host)}. Set KARUM_API_TOKEN, or listen on 127.0.0.1.`,
      );
    }
    const { precision } = isLocal ? await (await import('#engine')).resolveDevice(device, options.precision) : options;
    const limits = { ...serverLimits, fileBytes: maxFileBytes };
    return new ApiSettings(store, precision, limits, isLocal ? { device, threads } : undefined);
  }
}
