import { Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { DispatchModule } from '../dispatch/dispatch.module.js';
import { HelpersModule } from '../helpers/helpers.module.js';
import { JobsController } from './jobs.controller.js';
import { ModelController } from './model.controller.js';
import { RepairInterceptor } from './repair.interceptor.js';
import { ResultsController } from './results.controller.js';
import { Statuses } from './statuses.js';

@Module({
  imports: [DispatchModule, HelpersModule],
  controllers: [JobsController, ResultsController, ModelController],
  providers: [Statuses, { provide: APP_INTERCEPTOR, useClass: RepairInterceptor }],
})
export class JobsModule {}
