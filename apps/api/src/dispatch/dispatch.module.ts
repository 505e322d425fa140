import { Module } from '@nestjs/common';
import { listServedManifests } from '#checkpoint';
import { Service } from '#service';
import { ApiSettings } from '../settings.js';
import { Dispatch } from './dispatch.js';
import { LocalRunner } from './local-runner.js';

async function dispatchOf(service: Service, { engine }: ApiSettings): Promise<Dispatch> {
  // Read in either mode, so that a bad manifest stops the start.
  const models = listServedManifests().map(({ name }) => name);
  return engine
    ? new LocalRunner(service.store, service.log, engine)
    : new (await import('#queue')).Dispatcher(service, models);
}

@Module({
  providers: [{ provide: Dispatch, inject: [Service, ApiSettings], useFactory: dispatchOf }],
  exports: [Dispatch],
})
export class DispatchModule {}
