import { buildCopy, type ConvertedModel, type Tiles } from '#network';
import {
  type Allocator,
  type DataType,
  encodeGraph,
  type Graph,
  host,
  type Pointer,
  Session,
  type Tensor,
} from '#onnx';
import type { ModelSpec } from '#checkpoint';
import type { Device } from '../devices/device.js';
import type { KvCache } from './cache.js';
import { copyInGraph, copyOnHost } from './copy.js';
import type { Move } from './slots.js';

/** The decoder's inputs `scales.N`. */
export type Scales = Record<string, Tensor>;

/** A network as plain data, with which another thread runs the same sessions. */
export interface SharedNetwork {
  model: Pick<ConvertedModel, 'spec' | 'tiles' | 'precision'>;
  sessions: Pointer[];
  scales?: Scales;
}

/** A model's sessions on one device. */
export class Network {
  readonly spec: ModelSpec;
  readonly tiles: Tiles;
  readonly crossType: DataType;
  readonly pastType: DataType;
  readonly allocator: Allocator;
  readonly encoder: Session;
  readonly decoder: Session;
  readonly output: Session;
  readonly shared: SharedNetwork;
  private readonly helpers = new Map<string, Session>();

  private constructor(
    { spec, tiles, precision }: SharedNetwork['model'],
    readonly device: Device,
    private readonly sessions: Session[],
    readonly scales?: Scales,
  ) {
    this.spec = spec;
    this.tiles = tiles;
    [this.encoder, this.decoder, this.output] = sessions;
    this.crossType = precision === 'int8' ? 'float32' : precision;
    this.pastType = scales ? 'int8' : this.crossType;
    this.allocator = device.deviceMemory?.(this.decoder) ?? host();
    this.shared = { model: { spec, tiles, precision }, sessions: sessions.map(({ pointer }) => pointer), scales };
  }

  /** With `scales`, the self-attention cache is int8. */
  static async open(model: ConvertedModel, device: Device, threads: number, scales?: Scales): Promise<Network> {
    const encoder = device.kind === 'cpu' ? 'encoder-cpu' : 'encoder-gpu';
    const names = [encoder, `decoder-${scales ? 'quantised' : device.kind}`, 'output'] as const;
    const sessions = await Promise.all(
      names.map((name) => Session.open(model.graph(name), { threads, provider: device.provider, hasArena: false })),
    );
    return new Network(model, device, sessions, scales);
  }

  /** The network that was shared must stay open for as long as this one runs. */
  static borrow({ model, sessions, scales }: SharedNetwork, device: Device): Network {
    return new Network(
      model,
      device,
      sessions.map((pointer) => Session.borrow(pointer)),
      scales,
    );
  }

  /** A small graph with no weights, built when it is first needed. */
  helper(key: string, build: () => Graph): Session {
    if (!this.helpers.has(key)) this.helpers.set(key, Session.openHere(encodeGraph(build()), this.device.provider));
    return this.helpers.get(key)!;
  }

  /** Copies between the slots of two caches with as many positions, which may be the same cache. */
  copy(source: KvCache, target: KvCache, moves: Move[]): void {
    if (moves.length === 0) return;
    if (!this.device.deviceMemory) return copyOnHost(source, target, moves);
    const session = this.helper('copy', () => buildCopy(source.blocks.length, source.shape.type, this.spec.dKv));
    copyInGraph(session, source, target, moves);
  }

  close(): void {
    for (const session of [...this.helpers.values(), ...this.sessions]) session.close();
  }
}
