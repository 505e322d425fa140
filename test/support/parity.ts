import { expect } from 'vitest';
import type { PinnedModel, Precision } from '#checkpoint';
import { convertModel } from '#network';
import { openNetwork } from '../../libs/engine/src/decode/open-network.js';
import { rankAlong } from '../../libs/engine/src/decode/probe.js';
import { cpu } from '../../libs/engine/src/devices/cpu.js';
import type { RecordedTarget } from './recorded-models.js';

/** At each position of each recorded target: the recorded best tokens, and the engine's `k` best. */
export async function alongTargets(model: PinnedModel, precision: Precision, targets: RecordedTarget[], k: number) {
  const network = await openNetwork(await convertModel(model, precision), cpu, 1);
  const positions = [];
  for (const { sourceTokens, tokens, top } of targets) {
    const ranks = rankAlong(network, sourceTokens, tokens, k);
    positions.push(
      ...ranks.map((choices, i) => ({ wanted: top[i], got: choices.map(({ token, logProb }) => [token, logProb]) })),
    );
  }
  network.close();
  return positions;
}

export async function expectRecordedLogProbs(model: PinnedModel, targets: RecordedTarget[]): Promise<void> {
  for (const { wanted, got } of await alongTargets(model, 'float32', targets, 3)) {
    expect(got).toEqual(wanted.map(([token, logProb]) => [token, expect.closeTo(logProb, 3)]));
  }
}
