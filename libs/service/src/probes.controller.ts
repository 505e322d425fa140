import { Controller, Get, Header, ServiceUnavailableException, SetMetadata } from '@nestjs/common';
import { Registry } from 'prom-client';
import { Health } from './health.js';

/** Marks a route that needs no token. */
export const Public = () => SetMetadata(Public, true);

function answer(failing: string[]) {
  if (failing.length > 0) throw new ServiceUnavailableException({ status: 'failing', failing });
  return { status: 'ok' };
}

@Controller()
export class ProbesController {
  constructor(
    private readonly health: Health,
    private readonly registry: Registry,
  ) {}

  @Public()
  @Get('healthz')
  async live() {
    return answer(await this.health.live.failing());
  }

  @Public()
  @Get('readyz')
  async ready() {
    return answer(await this.health.ready.failing());
  }

  @Get('metrics')
  @Header('Content-Type', Registry.PROMETHEUS_CONTENT_TYPE)
  metrics(): Promise<string> {
    return this.registry.metrics();
  }
}
