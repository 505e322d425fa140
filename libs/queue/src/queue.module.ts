import type { DynamicModule } from '@nestjs/common';
import { Consumer, type Work } from './consumer.js';
import { Dispatcher } from './dispatcher.js';
import type { QueueContext } from './settings.js';

export class QueueModule {
  /** For the API: provides `Dispatcher`, and runs the reconciler. `models` are the served manifests' names. */
  static dispatching(context: QueueContext, models: string[]): DynamicModule {
    const providers = [{ provide: Dispatcher, useValue: new Dispatcher(context, models) }];
    return { module: QueueModule, providers, exports: [Dispatcher] };
  }

  /** For a worker or a reducer: takes tasks from when the application starts until it shuts down. */
  static consuming(context: QueueContext, work: Work): DynamicModule {
    return { module: QueueModule, providers: [{ provide: Consumer, useValue: new Consumer(context, work) }] };
  }
}
