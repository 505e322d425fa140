import { Controller, Get, Next, Req, Res, UseFilters } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Queue } from 'bullmq';
import type { NextFunction, Request, RequestHandler, Response } from 'express';
import { SignInFilter } from '../access/sign-in.filter.js';
import { Dispatch } from '../dispatch/dispatch.js';

async function boardOf(queues: Queue[]): Promise<RequestHandler> {
  const [{ createBullBoard }, { BullMQAdapter }, { ExpressAdapter }] = await Promise.all([
    import('@bull-board/api'),
    import('@bull-board/api/bullMQAdapter'),
    import('@bull-board/express'),
  ]);
  const serverAdapter = new ExpressAdapter().setBasePath('/queues');
  createBullBoard({
    serverAdapter,
    queues: queues.map((queue) => new BullMQAdapter(queue, { readOnlyMode: true })),
    // It counts the connections that block on a queue, and Karum's workers never do. The page gives the true count.
    options: { uiConfig: { boardTitle: 'Karum queues', hideRedisDetails: true, showWorkers: false } },
  });
  return serverAdapter.getRouter();
}

/** bull-board. It only shows: the store says what work is left, and the reconciler would undo a change made here. */
@Controller('queues')
@ApiExcludeController()
@UseFilters(SignInFilter)
export class QueuesController {
  private board?: Promise<RequestHandler>;

  constructor(private readonly dispatch: Dispatch) {}

  @Get(['', '*path'])
  async show(@Req() request: Request, @Res() response: Response, @Next() next: NextFunction): Promise<void> {
    if (!this.dispatch.bullQueues) return next();
    const board = await (this.board ??= boardOf(this.dispatch.bullQueues));
    // Its page asks Google for its fonts, and has no option against it.
    const render = response.render.bind(response);
    response.render = (view: string, options?: object) =>
      render(view, options, (error, html) =>
        error ? next(error) : response.send(html.replace(/<link href="https:[^>]*>/g, '')),
      );
    request.url = request.url.replace(/^\/queues\/?/i, '/');
    board(request, response, next);
  }
}
