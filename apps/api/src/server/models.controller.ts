import { Controller, Get } from '@nestjs/common';
import { type ModelList, modelListSchema } from '#schemas';
import { listServedManifests } from '#checkpoint';
import { Dispatch } from '../dispatch/dispatch.js';
import { Gives } from '../openapi.js';

@Controller('v1/models')
export class ModelsController {
  constructor(private readonly dispatch: Dispatch) {}

  @Get()
  @Gives('The models that a job may name', modelListSchema)
  async list(): Promise<ModelList> {
    const models = listServedManifests().map(async ({ name, preset, prefix, segmentBytes }) => {
      return { name, preset, prefix, segmentBytes, workers: await this.dispatch.workers(name) };
    });
    return { models: await Promise.all(models) };
  }
}
