import { setTimeout } from 'node:timers/promises';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { Response } from 'express';
import { type ResultsQuery, resultsQuerySchema, type RowPage, rowPageSchema, type RowsQuery } from '#schemas';
import { rowsQuerySchema, anyStatusSchema, writtenSchema } from '#schemas';
import { isUnderWay } from '#jobs';
import { readPage } from '#review';
import { HelperPool } from '../helpers/pool.js';
import { Gives, GivesFile } from '../openapi.js';
import { ApiSettings } from '../settings.js';
import { send, sendFile } from './send.js';
import { Statuses } from './statuses.js';

/** A short job's end is seen at once, and a long one is looked at once a second. */
const pollMilliseconds = { first: 50, most: 1000 };
/** How old a reading of the store may be while the queues say that the job cannot move. */
const waitingMilliseconds = 20_000;
/** Keeps proxies from closing a stream that has no news. */
const heartbeatMilliseconds = 15_000;

@Controller('v1/jobs/:id')
export class ResultsController {
  constructor(
    private readonly settings: ApiSettings,
    private readonly statuses: Statuses,
    private readonly helpers: HelperPool,
  ) {}

  @Get('events')
  @Gives("The job's status as server-sent events, until it is done, cancelled or failed", anyStatusSchema)
  @ApiProduces('text/event-stream')
  async events(@Param('id') id: string, @Res() response: Response): Promise<void> {
    let status = await this.statuses.of(id);
    response.set({ 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
    let sent = { event: '', at: 0 };
    let moved = Date.now();
    for (let pause = pollMilliseconds.first; !response.closed; pause = Math.min(1.25 * pause, pollMilliseconds.most)) {
      const event = `data: ${JSON.stringify(status)}\n\n`;
      if (event !== sent.event || Date.now() - sent.at > heartbeatMilliseconds) {
        await send(response, event);
        sent = { event, at: Date.now() };
      }
      if (!isUnderWay(status)) break;
      await setTimeout(pause);
      // The client connects again, and is then told why: the job is deleted, or the store is away.
      const next = await this.statuses
        .of(id, status.waiting ? Math.min(Math.max((Date.now() - moved) / 4, pause), waitingMilliseconds) : pause)
        .catch(() => undefined);
      if (!next) break;
      status = next;
      if (!status.waiting) moved = Date.now();
    }
    response.end();
  }

  @Get('rows')
  @Gives(
    'A page of the rows that are ready, with their segments. They can be searched, filtered and sorted',
    rowPageSchema,
  )
  rows(@Param('id') id: string, @Query({ schema: rowsQuerySchema }) query: RowsQuery): Promise<RowPage> {
    return readPage(this.settings.store, id, query);
  }

  @Get('results/summary')
  @Gives('What a download with this query changes in the text', writtenSchema)
  summary(
    @Param('id') id: string,
    @Query({ schema: resultsQuerySchema }) query: ResultsQuery,
    @Res({ passthrough: true }) response: Response,
  ) {
    return this.helpers.for(response).summary(id, query);
  }

  @Get('results')
  @GivesFile('Download the output, as `karum translate` writes it')
  results(@Param('id') id: string, @Query({ schema: resultsQuerySchema }) results: ResultsQuery, @Res() to: Response) {
    return sendFile(to, this.settings.store, this.helpers, { id, results });
  }
}
