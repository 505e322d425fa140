import { buildCopy, type ConvertedModel, type Tiles } from '#network';
import { type DataType, encodeGraph, exactInt8Settings, type Graph, host, type Allocator, Session } from '#onnx';
import type { ModelSpec } from '#checkpoint';
import type { Device } from '../devices/device.js';
import type { Tensor } from '#onnx';
import { tuning } from '../schedule/tuning.js';
import type { KvCache } from './cache.js';
import { copyInGraph, copyOnHost } from './copy.js';
import type { Move } from './slots.js';

/** The decoder's inputs `scales.N`. */
export type Scales = Record<string, Tensor>;

/** A model's sessions on one device, shared by all the lanes that run there. */
export class Network {
  readonly spec: ModelSpec;
  readonly tiles: Tiles;
  readonly crossType: DataType;
  readonly pastType: DataType;
  readonly allocator: Allocator;
  private readonly helpers = new Map<string, Promise<Session>>();

  private constructor(
    model: ConvertedModel,
    readonly device: Device,
    readonly encoder: Session,
    readonly decoder: Session,
    readonly output: Session,
    readonly scales?: Scales,
  ) {
    this.spec = model.spec;
    this.tiles = model.tiles;
    this.crossType = model.precision === 'int8' ? 'float32' : model.precision;
    this.pastType = scales ? 'int8' : this.crossType;
    this.allocator = device.deviceMemory?.(decoder) ?? host();
  }

  /** With `scales`, the self-attention cache is int8. */
  static async open(model: ConvertedModel, device: Device, threads: number, scales?: Scales): Promise<Network> {
    const settings = model.precision === 'int8' ? await exactInt8Settings() : {};
    const names = ['encoder', `decoder-${scales ? 'quantised' : device.attention}`, 'output'] as const;
    const [encoder, decoder, output] = await Promise.all(
      names.map((name) => Session.open(model.graph(name), threads, device.provider, settings)),
    );
    return new Network(model, device, encoder, decoder, output, scales);
  }

  /** A small graph with no weights, built when it is first needed. */
  helper(key: string, build: () => Graph): Promise<Session> {
    if (!this.helpers.has(key)) this.helpers.set(key, Session.open(encodeGraph(build()), 1, this.device.provider));
    return this.helpers.get(key)!;
  }

  /** Whether work of so many microseconds takes the CPU less time than two changes of thread would. */
  isBrief(microseconds: number): boolean {
    return !this.device.provider && microseconds < tuning.briefMicroseconds;
  }

  /** Copies between the slots of two caches with as many positions, which may be the same cache. */
  async copy(source: KvCache, target: KvCache, moves: Move[]): Promise<void> {
    if (moves.length === 0) return;
    if (!this.device.deviceMemory) return copyOnHost(source, target, moves);
    const session = await this.helper('copy', () => buildCopy(source.blocks.length, source.shape.type, this.spec.dKv));
    return copyInGraph(session, source, target, moves);
  }

  async close(): Promise<void> {
    for (const helper of await Promise.allSettled(this.helpers.values()))
      if (helper.status === 'fulfilled') helper.value.close();
    for (const session of [this.encoder, this.decoder, this.output]) session.close();
  }
}
