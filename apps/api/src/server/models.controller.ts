import { Controller, Get } from '@nestjs/common';
import { type ModelList, modelListSchema, type ServedModel } from '#schemas';
import { describeModel, listServedManifests } from '#checkpoint';
import { TrainedModels } from '#training';
import { Dispatch } from '../dispatch/dispatch.js';
import { Gives } from '../openapi.js';
import { ApiSettings } from '../settings.js';

async function fromManifests(): Promise<ServedModel[]> {
  const models: ServedModel[] = [];
  for (const manifest of listServedManifests()) {
    const { name, preset, prefix, segmentBytes, licence } = manifest;
    models.push({ name, preset, prefix, segmentBytes, licence, ...(await describeModel(manifest)) });
  }
  return models;
}

/** A trained model is under the terms of the one that it went on from. */
function licenceOf({ licence, training }: ServedModel, models: ServedModel[]): string | undefined {
  const base = models.find(({ name }) => name === training?.base);
  return base ? licenceOf(base, models) : licence;
}

@Controller('v1/models')
export class ModelsController {
  private readonly trained: TrainedModels;

  constructor(
    settings: ApiSettings,
    private readonly dispatch: Dispatch,
  ) {
    this.trained = new TrainedModels(settings.store);
  }

  @Get()
  @Gives("The models that a job may name: the server's own, then those that it has trained", modelListSchema)
  async list(): Promise<ModelList> {
    const all = [...(await fromManifests()), ...(await this.trained.list())];
    const models = all.map(async (model) => {
      return { ...model, licence: licenceOf(model, all), workers: await this.dispatch.workers(model.name) };
    });
    return { models: await Promise.all(models) };
  }
}
