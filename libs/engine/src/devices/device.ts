import type { Precision } from '#checkpoint';
import type { Allocator, Provider, Session } from '#onnx';

export const deviceKinds = ['cuda', 'webgpu', 'cpu'] as const;
export type DeviceKind = (typeof deviceKinds)[number];

/** The CPU, or one GPU. */
export interface Device {
  kind: DeviceKind;
  name: string;
  /** The first is the default. */
  precisions: Precision[];
  /** Why `auto` passes the device over, if it does. */
  slow?: string;
  /** What a model, its caches and its runs may take in all. */
  memoryBytes(): number;
  provider?: Provider;
  /**
   * Memory that JavaScript cannot reach, where caches stay; without it they are the host's. For CUDA's
   * attention it must come zeroed, since that may multiply unused positions by 0.
   */
  deviceMemory?: (session: Session) => Allocator;
}
