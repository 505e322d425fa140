import type { DynamicModule } from '@nestjs/common';
import { Dispatcher } from './dispatcher.js';
import type { QueueContext } from './settings.js';

export class QueueModule {
  /** For the API: provides `Dispatcher` to every module, and runs the reconciler. `models` are the served manifests' names. */
  static dispatching(context: QueueContext, models: string[]): DynamicModule {
    const providers = [{ provide: Dispatcher, useFactory: () => new Dispatcher(context, models) }];
    return { module: QueueModule, global: true, providers, exports: [Dispatcher] };
  }
}
