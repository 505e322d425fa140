import type { Spelling } from '#checkpoint';
import { select } from '#mbr';
import type { Draw, Recipe } from '#schemas';
import { Decoder } from '../decode/decoder.js';
import { Network, type SharedNetwork } from '../decode/network.js';
import { findDevices } from '../devices/choose.js';
import type { Device, DeviceKind } from '../devices/device.js';
import { Batch } from './batch.js';
import type { BatchOrder, Finished } from './orders.js';

export interface LaneSetup {
  network: SharedNetwork;
  device: { kind: DeviceKind; index: number };
  spelling: Spelling;
}

/** What a lane's thread does: one batch at a time, with caches of its own, on the sessions that all lanes share. */
export class Lane {
  private decoder?: Decoder;
  private spelling!: Spelling;

  constructor(private readonly devicesOf: (kind: DeviceKind) => Device[] = (kind) => findDevices[kind]()) {}

  readonly open = async ({ network, device, spelling }: LaneSetup): Promise<void> => {
    this.decoder = new Decoder(Network.borrow(network, this.devicesOf(device.kind)[device.index]));
    this.spelling = spelling;
  };

  readonly run = (order: BatchOrder): Promise<Finished[]> => new Batch(this.decoder!, this.spelling, order).run();

  /** How well a pool agrees, from 0 to 1. */
  readonly agreement = async (draws: Draw[], tokenize: Recipe['tokenize']): Promise<number> => {
    const pool = draws.map(({ text, stopped }) => ({ text, unsound: stopped !== undefined }));
    return select(pool, { tokenize }).confidence;
  };

  /** Gives back the memory of the caches. */
  readonly free = async (): Promise<void> => this.decoder?.free();

  readonly close = async (): Promise<void> => {
    this.decoder?.free();
    this.decoder?.network.close();
  };
}
