import { Module } from '@nestjs/common';
import { HelpersModule } from '../helpers/helpers.module.js';
import { ComparisonController } from './comparison.controller.js';

@Module({ imports: [HelpersModule], controllers: [ComparisonController] })
export class ComparisonModule {}
