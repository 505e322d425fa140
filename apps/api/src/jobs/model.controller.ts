import { Controller, Get, Param, Res } from '@nestjs/common';
import type { Response } from 'express';
import { readModelFile } from '#training';
import { GivesFile } from '../openapi.js';
import { ApiSettings } from '../settings.js';
import { send } from './send.js';

@Controller('v1/jobs/:id/model')
export class ModelController {
  constructor(private readonly settings: ApiSettings) {}

  @Get(':file')
  @GivesFile("Download one of the files that a finished training job's result lists")
  async file(@Param('id') id: string, @Param('file') file: string, @Res() response: Response): Promise<void> {
    for await (const chunk of readModelFile(this.settings.store, id, file)) {
      if (!response.headersSent) response.attachment(file).type('application/octet-stream');
      await send(response, Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
    }
    response.end();
  }
}
