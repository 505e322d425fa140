import type { ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { Queue } from 'bullmq';
import type { RequestHandler } from 'express';

/** The page that Vite built into `dist/web`. */
export function servePage(app: NestExpressApplication): void {
  app.useStaticAssets(fileURLToPath(new URL('../../../web', import.meta.url)), {
    setHeaders(response: ServerResponse, path: string) {
      // Every other file has a digest of its content in its name.
      if (!path.endsWith('.html')) response.setHeader('Cache-Control', 'max-age=31536000, immutable');
    },
  });
}

/** bull-board's page asks Google for its fonts, and has no option against it. */
const withoutOutsideLinks: RequestHandler = (_, response, next) => {
  const render = response.render.bind(response);
  response.render = (view: string, options?: object) =>
    render(view, options, (error, html) =>
      error ? next(error) : response.send(html.replace(/<link href="https:[^>]*>/g, '')),
    );
  next();
};

/** bull-board. It only shows: the store says what work is left, and the reconciler would undo a change made here. */
export async function serveQueues(app: NestExpressApplication, queues: Queue[]): Promise<void> {
  const [{ createBullBoard }, { BullMQAdapter }, { ExpressAdapter }] = await Promise.all([
    import('@bull-board/api'),
    import('@bull-board/api/bullMQAdapter'),
    import('@bull-board/express'),
  ]);
  const serverAdapter = new ExpressAdapter().setBasePath('/queues');
  createBullBoard({
    serverAdapter,
    queues: queues.map((queue) => new BullMQAdapter(queue, { readOnlyMode: true })),
    options: { uiConfig: { boardTitle: 'Karum queues', hideRedisDetails: true } },
  });
  app.use('/queues', withoutOutsideLinks, serverAdapter.getRouter());
}
