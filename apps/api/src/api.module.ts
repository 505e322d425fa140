import { type ArgumentMetadata, Global, Module } from '@nestjs/common';
import { APP_FILTER, APP_PIPE } from '@nestjs/core';
import type { ZodType } from 'zod';
import { InputError, parseInput } from '#errors';
import { AccessModule } from './access/access.module.js';
import { ComparisonModule } from './comparison/comparison.module.js';
import { FaultFilter } from './faults.js';
import { FilesModule } from './files/files.module.js';
import { JobsModule } from './jobs/jobs.module.js';
import { ReviewModule } from './review/review.module.js';
import { ServerModule } from './server/server.module.js';
import { ApiSettings } from './settings.js';
import { TrainingModule } from './training/training.module.js';

/** Holds a parameter to the schema that its decorator names, with the messages of the command line. */
function validate(value: unknown, { schema, type }: ArgumentMetadata): unknown {
  if (!schema) return value;
  if (value === undefined) throw new InputError('Send a JSON body, with "Content-Type: application/json".');
  return parseInput(schema as ZodType, value, type);
}

/** `startApi` gives it the `ApiSettings`, which it provides to every module. */
@Global()
@Module({
  imports: [AccessModule, FilesModule, JobsModule, ReviewModule, ComparisonModule, TrainingModule, ServerModule],
  providers: [
    { provide: APP_FILTER, useClass: FaultFilter },
    { provide: APP_PIPE, useValue: { transform: validate } },
  ],
  exports: [ApiSettings],
})
export class ApiModule {}
