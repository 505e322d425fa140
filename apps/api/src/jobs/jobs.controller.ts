import { Body, Controller, Delete, Get, Headers, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiOperation } from '@nestjs/swagger';
import type { Response } from 'express';
import { type JobList, jobListSchema, type JobRequest, jobRequestSchema, type ListQuery } from '#schemas';
import { anyRequestSchema, type AnyStatus, anyStatusSchema, listQuerySchema, type Preview } from '#schemas';
import { previewSchema, selectRequestSchema, type TrainRequest } from '#schemas';
import type { Utility } from '#mbr';
import { cancelJob, deleteJob, jobIdSchema, listJobs, openUpload } from '#jobs';
import { correctedPairs } from '#review';
import { reselectJob } from '#translation';
import { ServiceSettings } from '#service';
import { redact } from '../access/redact.js';
import { Dispatch } from '../dispatch/dispatch.js';
import { HelperPool } from '../helpers/pool.js';
import type { Order } from '../helpers/helper-process.js';
import { Gives } from '../openapi.js';
import { ApiSettings } from '../settings.js';
import { allowedObject } from './objects.js';
import { Statuses } from './statuses.js';

@Controller('v1/jobs')
export class JobsController {
  constructor(
    private readonly settings: ApiSettings,
    private readonly variables: ServiceSettings,
    private readonly dispatch: Dispatch,
    private readonly statuses: Statuses,
    private readonly helpers: HelperPool,
  ) {}

  @Post()
  @Gives('Submit a job: 201 if it is new, 200 if it was there already', anyStatusSchema, 201, 200)
  @ApiHeader({ name: 'idempotency-key', required: false })
  async submit(
    @Body({ schema: anyRequestSchema }) request: JobRequest | TrainRequest,
    @Headers('idempotency-key') idempotencyKey: string | undefined,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AnyStatus> {
    const helper = this.helpers.for(response);
    const { job, created } = await (request.kind === 'train'
      ? helper.train(request, this.settings.limits.fileBytes, idempotencyKey)
      : helper.submit({ ...(await this.orderOf(request)), idempotencyKey }));
    response.status(created ? 201 : 200).location(`/v1/jobs/${job.id}`);
    return { ...(await this.changed(job)), ...(!created && { existed: true }) };
  }

  @Post('preview')
  @Gives("The columns of a job's input and its first rows as normalised and split. No job is made", previewSchema)
  async preview(
    @Body({ schema: jobRequestSchema }) request: JobRequest,
    @Res({ passthrough: true }) response: Response,
  ): Promise<Preview> {
    return this.helpers.for(response).preview(await this.orderOf(request, false));
  }

  @Get()
  @Gives('List jobs, newest first', jobListSchema)
  async list(@Query({ schema: listQuerySchema }) query: ListQuery): Promise<JobList> {
    const { store } = this.settings;
    const { total, jobs, damaged } = await listJobs(store, query);
    const statuses = await Promise.all(jobs.map((status) => this.statuses.shown(status)));
    const unread = damaged.map(({ id, error }) => ({ id, error: redact(error, [store.location]) }));
    return { total, jobs: statuses, damaged: unread.length > 0 ? unread : undefined };
  }

  @Get(':id')
  @Gives("A job's progress and, once it is done, its report", anyStatusSchema)
  status(@Param('id') id: string): Promise<AnyStatus> {
    return this.statuses.of(id);
  }

  @Post(':id/cancel')
  @Gives('Stop a job, keeping what is done', anyStatusSchema)
  async cancel(@Param('id') id: string): Promise<AnyStatus> {
    return this.changed(await cancelJob(this.settings.store, id));
  }

  @Post(':id/retry')
  @Gives("Resume a stopped job, or make a finished one's failed rows and damaged objects again", anyStatusSchema)
  async retry(@Param('id') id: string, @Res({ passthrough: true }) response: Response): Promise<AnyStatus> {
    return this.changed(await this.helpers.for(response).retry(id));
  }

  @Post(':id/select')
  @Gives("Choose again from a finished job's pools, with another utility", anyStatusSchema)
  async select(
    @Param('id') id: string,
    @Body({ schema: selectRequestSchema }) { utility }: { utility: Utility },
  ): Promise<AnyStatus> {
    return this.changed(await reselectJob(this.settings.store, id, utility));
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiOperation({ summary: 'Delete a job with its input and results' })
  async delete(@Param('id') id: string): Promise<void> {
    await deleteJob(this.settings.store, id);
    this.statuses.forget(id);
    this.dispatch.dispatch(id);
  }

  private changed({ id }: { id: string }): Promise<AnyStatus> {
    this.dispatch.dispatch(id);
    return this.statuses.of(id);
  }

  private async orderOf(
    {
      kind: _kind,
      file,
      texts,
      object,
      memory,
      glossary,
      models,
      reverseModel,
      name,
      priority,
      ...options
    }: JobRequest,
    check = true,
  ): Promise<Order> {
    const { store, limits, precision } = this.settings;
    const { inputPrefixes } = this.variables;
    return {
      input:
        texts ?? (file ? await openUpload(store, file, check) : allowedObject(object!, inputPrefixes, store.location)),
      memory:
        memory &&
        (jobIdSchema.safeParse(memory).success
          ? await correctedPairs(store, memory)
          : await openUpload(store, memory, check)),
      glossary: glossary && (await openUpload(store, glossary, check)),
      models,
      reverseModel,
      options: { ...options, precision: options.precision ?? precision },
      name,
      priority,
      limits,
    };
  }
}
