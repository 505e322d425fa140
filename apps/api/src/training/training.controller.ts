import { Body, Controller, Param, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { jobStatus } from '#jobs';
import { type AnyStatus, anyStatusSchema, type JobTraining, jobTrainingSchema } from '#schemas';
import { redactStatus } from '../access/redact.js';
import { Dispatch } from '../dispatch/dispatch.js';
import { HelperPool } from '../helpers/pool.js';
import { Gives } from '../openapi.js';
import { ApiSettings } from '../settings.js';

@Controller('v1/jobs/:id')
export class TrainingController {
  constructor(
    private readonly settings: ApiSettings,
    private readonly dispatch: Dispatch,
    private readonly helpers: HelperPool,
  ) {}

  @Post('train')
  @Gives("Submit a training on a finished job's corrections and confident pairs", anyStatusSchema, 201, 200)
  async train(
    @Param('id') id: string,
    @Body({ schema: jobTrainingSchema }) request: JobTraining,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AnyStatus> {
    const { store, limits } = this.settings;
    const { job, created } = await this.helpers.for(response).trainOnJob(id, request, limits.fileBytes);
    this.dispatch.dispatch(job.id);
    response.status(created ? 201 : 200).location(`/v1/jobs/${job.id}`);
    return { ...redactStatus(await jobStatus(store, job.id), store.location), ...(!created && { existed: true }) };
  }
}
