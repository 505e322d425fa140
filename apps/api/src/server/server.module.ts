import { Module } from '@nestjs/common';
import { DispatchModule } from '../dispatch/dispatch.module.js';
import { ModelsController } from './models.controller.js';
import { QueuesController } from './queues.controller.js';
import { ServerController } from './server.controller.js';

@Module({ imports: [DispatchModule], controllers: [ModelsController, QueuesController, ServerController] })
export class ServerModule {}
