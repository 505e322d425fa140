import { Module } from '@nestjs/common';
import { DispatchModule } from '../dispatch/dispatch.module.js';
import { HelpersModule } from '../helpers/helpers.module.js';
import { TrainingController } from './training.controller.js';

@Module({ imports: [DispatchModule, HelpersModule], controllers: [TrainingController] })
export class TrainingModule {}
