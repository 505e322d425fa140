import { Module } from '@nestjs/common';
import { HelperPool } from './pool.js';

@Module({ providers: [HelperPool], exports: [HelperPool] })
export class HelpersModule {}
