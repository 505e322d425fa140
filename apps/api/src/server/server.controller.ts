import { Controller, Get } from '@nestjs/common';
import { formatNames } from '#corpus';
import { defaultRecipe, recipeNames, type ServerInfo, serverInfoSchema } from '#schemas';
import { ServiceSettings } from '#service';
import { presetNames } from '#text';
import { Dispatch } from '../dispatch/dispatch.js';
import { Gives } from '../openapi.js';

@Controller('v1/server')
export class ServerController {
  constructor(
    private readonly settings: ServiceSettings,
    private readonly dispatch: Dispatch,
  ) {}

  @Get()
  @Gives('The presets, recipes and formats that a request may name, and what the server has', serverInfoSchema)
  info(): ServerInfo {
    return {
      presets: [...presetNames],
      recipes: recipeNames,
      defaultRecipe,
      formats: formatNames,
      hasToken: this.settings.token !== undefined,
      hasQueues: this.dispatch.bullQueues !== undefined,
    };
  }
}
