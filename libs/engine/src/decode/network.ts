import { type ConvertedModel, type DataType, encodeGraph, type Graph, type T5Config } from '#model';
import { host, type Place } from '../runtime/memory.js';
import { Session, type SessionOptions } from '../runtime/session.js';
import { type Copy, copyOnHost } from './cache.js';

/** A model's sessions on one device, shared by all the lanes that run there. */
export class Network {
  readonly place: Place = host();
  readonly copy: Copy = copyOnHost;
  readonly cacheType: DataType = 'float32';
  private readonly helpers = new Map<string, Promise<Session>>();

  private constructor(
    readonly config: T5Config,
    readonly encoder: Session,
    readonly decoder: Session,
    private readonly options: SessionOptions,
  ) {}

  static async open(model: ConvertedModel, config: T5Config, options: SessionOptions): Promise<Network> {
    const [encoder, decoder] = await Promise.all([
      Session.open(model.encoder, options),
      Session.open(model.decoder, options),
    ]);
    return new Network(config, encoder, decoder, options);
  }

  /** A small graph with no weights, built when it is first needed. */
  helper(key: string, build: () => Graph): Promise<Session> {
    if (!this.helpers.has(key)) this.helpers.set(key, Session.open(encodeGraph(build()), this.options));
    return this.helpers.get(key)!;
  }

  async close(): Promise<void> {
    for (const session of [...(await Promise.all(this.helpers.values())), this.encoder, this.decoder]) session.close();
  }
}
