import { Controller, Delete, HttpCode, Param, Post, Query, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiOperation } from '@nestjs/swagger';
import type { Request } from 'express';
import { uploadQuerySchema } from '#schemas';
import { Service } from '#service';
import { deleteUpload, overSize, saveUpload, sweepUploads, type Upload, uploadIdSchema, uploadSchema } from '#jobs';
import { Gives } from '../openapi.js';
import { ApiSettings } from '../settings.js';
import { fileIn } from './body.js';

@Controller('v1/files')
export class FilesController {
  constructor(
    private readonly settings: ApiSettings,
    private readonly service: Service,
  ) {}

  onApplicationBootstrap(): void {
    const { store, log } = this.service;
    const sweep = () => void sweepUploads(store).catch((err: unknown) => log.warn({ err }, 'could not sweep uploads'));
    sweep();
    setInterval(sweep, 3600 * 1000).unref();
  }

  @Post()
  @Gives('Upload a file, as the body or in a multipart form. It is kept for a day', uploadSchema, 201)
  @ApiConsumes('application/octet-stream')
  @ApiBody({ schema: { type: 'string', format: 'binary' } })
  async upload(
    @Query({ schema: uploadQuerySchema }) query: { name?: string },
    @Req() request: Request,
  ): Promise<Upload> {
    const { store, limits } = this.settings;
    if (Number(request.headers['content-length']) > limits.fileBytes) throw overSize('The upload', limits.fileBytes);
    const { name, bytes } = await fileIn(request);
    return saveUpload(store, query.name ?? name, bytes, limits.fileBytes);
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiOperation({ summary: 'Delete an upload. Jobs keep their own copies' })
  delete(@Param('id', { schema: uploadIdSchema }) id: string): Promise<void> {
    return deleteUpload(this.settings.store, id);
  }
}
