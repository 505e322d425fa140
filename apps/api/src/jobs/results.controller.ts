import { parse } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces } from '@nestjs/swagger';
import type { Response } from 'express';
import { formats } from '#corpus';
import { type ResultsQuery, resultsQuerySchema, type RowPage, rowPageSchema } from '#job';
import { type RowsQuery, rowsQuerySchema, servedStatusSchema } from '#job';
import { getJob, readPage } from '#pipeline';
import { HelperPool } from '../helpers/pool.js';
import { Gives } from '../openapi.js';
import { ApiSettings } from '../settings.js';
import { isUnderWay, Statuses } from './statuses.js';

/** A short job's end is seen at once, and a long one is looked at once a second. */
const pollMilliseconds = { first: 50, most: 1000 };
/** Keeps proxies from closing a stream that has no news. */
const heartbeatMilliseconds = 15_000;
/** A client that takes nothing for this long is dropped, so that it does not hold a helper. */
const stallMilliseconds = 120_000;

/** Settles when the client has taken the bytes, and rejects if it has gone. */
async function send(response: Response, chunk: string | Buffer): Promise<void> {
  const stalled = globalThis.setTimeout(() => response.destroy(), stallMilliseconds);
  let leave!: () => void;
  await new Promise<void>((resolve, reject) => {
    response.once('close', (leave = () => reject(new Error('The client has gone.'))));
    response.write(chunk, (error) => (error ? reject(error) : resolve()));
  }).finally(() => {
    clearTimeout(stalled);
    response.off('close', leave);
  });
}

@Controller('v1/jobs/:id')
export class ResultsController {
  constructor(
    private readonly settings: ApiSettings,
    private readonly statuses: Statuses,
    private readonly helpers: HelperPool,
  ) {}

  @Get('events')
  @Gives("The job's status as server-sent events, until it is done, cancelled or failed", servedStatusSchema)
  @ApiProduces('text/event-stream')
  async events(@Param('id') id: string, @Res() response: Response): Promise<void> {
    let status = await this.statuses.of(id);
    response.set({ 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
    let sent = { event: '', at: 0 };
    for (let pause = pollMilliseconds.first; !response.closed; pause = Math.min(1.25 * pause, pollMilliseconds.most)) {
      const event = `data: ${JSON.stringify(status)}\n\n`;
      if (event !== sent.event || Date.now() - sent.at > heartbeatMilliseconds) {
        await send(response, event);
        sent = { event, at: Date.now() };
      }
      if (!isUnderWay(status)) break;
      await setTimeout(pause);
      // The client connects again, and is then told why: the job is deleted, or the store is away.
      const next = await this.statuses.of(id).catch(() => undefined);
      if (!next) break;
      status = next;
    }
    response.end();
  }

  @Get('rows')
  @Gives('A page of the rows that are ready, with their segments', rowPageSchema)
  rows(@Param('id') id: string, @Query({ schema: rowsQuerySchema }) query: RowsQuery): Promise<RowPage> {
    return readPage(this.settings.store, id, query);
  }

  @Get('results')
  @ApiOperation({ summary: 'Download the output, as `karum translate` writes it' })
  @ApiProduces(...new Set(Object.values(formats).map(({ mediaType }) => mediaType)))
  @ApiOkResponse({ schema: { type: 'string', format: 'binary' } })
  async results(
    @Param('id') id: string,
    @Query({ schema: resultsQuerySchema }) query: ResultsQuery,
    @Res() response: Response,
  ): Promise<void> {
    const { name } = await getJob(this.settings.store, id);
    const { extension, mediaType } = formats[query.format];
    const stem = parse(name.replace(/[\p{Cc}\p{Cf}\p{Cs}/\\]/gu, '_')).name;
    // Only with the first bytes, so that an earlier error is not sent as a file.
    const begin = () => response.headersSent || response.attachment(`${stem}.translated.${extension}`).type(mediaType);
    await this.helpers.download({ id, ...query }, (chunk) => {
      begin();
      return send(response, chunk);
    });
    begin();
    response.end();
  }
}
