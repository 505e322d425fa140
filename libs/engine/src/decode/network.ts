import { buildCopy, type ConvertedModel, type DataType, encodeGraph, type Graph, type T5Config } from '#model';
import type { Device } from '../devices/device.js';
import { host, type Place } from '../runtime/memory.js';
import { Session } from '../runtime/session.js';
import type { Cache } from './cache.js';
import { copyInGraph, copyOnHost } from './copy.js';
import type { Move } from './slots.js';

/** A model's sessions on one device, shared by all the lanes that run there. */
export class Network {
  readonly config: T5Config;
  readonly cacheType: DataType;
  readonly place: Place;
  private readonly helpers = new Map<string, Promise<Session>>();

  private constructor(
    model: ConvertedModel,
    private readonly device: Device,
    readonly encoder: Session,
    readonly decoder: Session,
  ) {
    this.config = model.config;
    this.cacheType = model.precision === 'int8' ? 'float32' : model.precision;
    this.place = device.residence?.(decoder.pointer) ?? host();
  }

  /** `threads` is how many work on one run, the caller's included. */
  static async open(model: ConvertedModel, device: Device, threads: number): Promise<Network> {
    const open = (path: string) => Session.open(path, device, threads);
    return new Network(
      model,
      device,
      ...(await Promise.all([open(model.graph('encoder')), open(model.graph(`decoder-${device.attention}`))])),
    );
  }

  /** A small graph with no weights, built when it is first needed. */
  helper(key: string, build: () => Graph): Promise<Session> {
    if (!this.helpers.has(key)) this.helpers.set(key, Session.open(encodeGraph(build()), this.device, 1));
    return this.helpers.get(key)!;
  }

  /** Copies between the slots of two caches with as many positions, which may be the same cache. */
  async copy(source: Cache, target: Cache, moves: Move[]): Promise<void> {
    if (moves.length === 0) return;
    if (!this.device.residence) return copyOnHost(source, target, moves);
    const session = await this.helper('copy', () => buildCopy(source.blocks.length, this.cacheType, this.config.dKv));
    return copyInGraph(session, source, target, moves);
  }

  async close(): Promise<void> {
    for (const helper of await Promise.allSettled(this.helpers.values()))
      if (helper.status === 'fulfilled') helper.value.close();
    this.encoder.close();
    this.decoder.close();
  }
}
