import { Module } from '@nestjs/common';
import { HelpersModule } from '../helpers/helpers.module.js';
import { ReviewController } from './review.controller.js';

@Module({ imports: [HelpersModule], controllers: [ReviewController] })
export class ReviewModule {}
