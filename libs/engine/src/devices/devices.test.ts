import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import koffi from 'koffi';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { cpuLimit } from '#child';
import { pinModel } from '#checkpoint';
import { builtInRecipes } from '#schemas';
import { scratchFolder, tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { generate, lanesHere, sources, withGenerator } from '../../../../test/support/generate.js';
import { copyOnHost } from '../decode/copy.js';
import { Network } from '../decode/network.js';
import { Block, host, Session } from '#onnx';
import { findDevices, resolveDevice } from './choose.js';
import { cpu } from './cpu.js';
import { precisionsOf } from './cuda.js';
import { selfTest } from './self-test.js';
import * as webGpu from './webgpu.js';

const model = await pinModel({ name: 'tiny', id: tinyCheckpoint('byt5') });
const recipes = ['greedy', 'beam', 'deep-past'];
/** A real device gets real threads. */
const optionsFor = (devices) => ({
  devices,
  precision: 'float32',
  lanes: devices[0].kind === 'cuda' ? lanesHere(devices) : undefined,
});
const run = (devices, recipe, texts = sources) =>
  withGenerator(model, optionsFor(devices), (generator) => generate(generator, texts, recipe));

/** The CPU's draws, with room for another kernel's rounding. */
const onCpu = async (recipe, texts = sources) =>
  (await run([cpu], recipe, texts)).map(({ draws }) => ({
    draws: draws.map((draw) => ({ ...draw, logProb: expect.closeTo(draw.logProb, 2) })),
  }));

/** The texts of a model with biases and absolute positions on some devices, and then on the CPU. */
async function marianOn(devices) {
  const marian = await pinModel({ name: 'marian', id: tinyCheckpoint('marian') });
  const recipe = { searches: [{ type: 'beam', beams: 3 }], maxNewTokens: 8 };
  const textsOn = (on) =>
    withGenerator(marian, optionsFor(on), async (generator) =>
      (await generate(generator, sources.slice(0, 3), recipe, { to: 'de' })).map(({ draws }) =>
        draws.map(({ text }) => text),
      ),
    );
  return [await textsOn(devices), await textsOn([cpu])];
}

function zeroed(bytes) {
  const pointer = host().allocate(bytes);
  new Uint8Array(koffi.view(pointer, bytes)).fill(0);
  return pointer;
}

/** The CPU provider, driven as a CUDA device is: JavaScript never touches the caches. */
const resident = (changes = {}) => ({
  ...cpu,
  kind: 'cuda',
  deviceMemory: () => ({ ...host(), allocate: zeroed, ...changes }),
});

afterEach(() => vi.restoreAllMocks());

describe('with the caches kept on the device', () => {
  test.each(recipes)('%s gives the same draws', async (name) => {
    const wanted = await onCpu(builtInRecipes[name]);
    const read = vi.spyOn(Block.prototype, 'content');
    expect(await run([resident()], builtInRecipes[name])).toEqual(wanted);
    expect(read).not.toHaveBeenCalled();
  });

  test('a Marian model gives the same draws', async () => {
    const [got, wanted] = await marianOn([resident()]);
    expect(got).toEqual(wanted);
  });

  test('the bytes that cross to and from the host in a step do not grow with the cache', async () => {
    const spy = vi.spyOn(Session.prototype, 'runHere');
    const searches = builtInRecipes['deep-past'].searches;
    await run([resident()], { searches, minNewTokens: 400, maxNewTokens: 400 }, ['The wall']);
    const steps = [];
    for (const [inputs, outputs] of spy.mock.calls) {
      if (inputs.positions) steps.push(0);
      const crossing = [...Object.values(inputs), ...Object.values(outputs)].filter(
        ({ data }) => !(data instanceof Block),
      );
      if (steps.length > 0) steps[steps.length - 1] += crossing.reduce((sum, { data }) => sum + data.byteLength, 0);
    }
    expect(steps).toHaveLength(400);
    expect(Math.max(...steps.slice(350))).toBeLessThan(1.05 * Math.max(...steps.slice(0, 50)));
    expect(Math.max(...steps)).toBeLessThan(24 * 128);
  });

  test('running out of memory halves the batch and loses nothing', async () => {
    const refused = vi.fn(() => {
      throw new Error('CUDA is out of memory');
    });
    const small = resident({ allocate: (bytes) => (bytes > 5e6 ? refused() : zeroed(bytes)) });
    expect(await run([small], builtInRecipes['deep-past'])).toEqual(await onCpu(builtInRecipes['deep-past']));
    expect(refused).toHaveBeenCalled();
  });

  test('several devices share the work', async () => {
    const allocators = [0, 1].map(() => vi.fn((bytes) => zeroed(bytes)));
    const devices = allocators.map((allocate) => resident({ allocate }));
    expect(await run(devices, builtInRecipes.beam)).toEqual(await onCpu(builtInRecipes.beam));
    for (const allocate of allocators) expect(allocate).toHaveBeenCalled();
  });
});

const swiftShader = process.env.VK_ICD_FILENAMES ?? '/usr/lib/chromium/vk_swiftshader_icd.json';
const hasSwiftShader = existsSync(swiftShader) || Boolean(process.env.CI);
if (!hasSwiftShader) console.warn('Skipping the WebGPU tests: they need the packages chromium-common and libvulkan1.');
else process.env.VK_ICD_FILENAMES = swiftShader;

describe.runIf(hasSwiftShader)('WebGPU on SwiftShader', () => {
  test.each(recipes)("%s gives the CPU's float32 results", async (name) => {
    const texts = sources.slice(0, 4);
    const wanted = await onCpu(builtInRecipes[name], texts);
    expect(await run(findDevices.webgpu(), builtInRecipes[name], texts)).toEqual(wanted);
  });

  test("a Marian model gives the CPU's results", async () => {
    const [got, wanted] = await marianOn(findDevices.webgpu());
    expect(got).toEqual(wanted);
  });

  test('is used when asked for, and never by auto', async () => {
    expect(await resolveDevice('webgpu')).toMatchObject({
      precision: 'float32',
      description: expect.stringContaining('SwiftShader'),
    });
    vi.spyOn(webGpu, 'mayHaveGpu').mockReturnValue(true);
    expect((await resolveDevice('auto', undefined, 1e9)).device).not.toBe('webgpu');
  });
});

test('a device that was asked for and is missing is an error, not a run on the CPU', async () => {
  vi.spyOn(findDevices, 'cuda').mockImplementation(() => {
    throw new Error('Install it.');
  });
  await expect(resolveDevice('cuda')).rejects.toThrow('Cannot use cuda: Install it.');
  await expect(resolveDevice('cpu', 'bfloat16')).rejects.toThrow('It runs int8 or float32, not bfloat16');
});

test('a GPU too old for the CUDA provider is told so', () => {
  expect(() => precisionsOf('Tesla V100', 7, 0)).toThrow(/V100 has compute capability 7.0.*needs 7.5/);
  expect(() => precisionsOf('Tesla P100', 6, 0)).toThrow(/needs 7.5/);
  expect([precisionsOf('T4', 7, 5)[0], precisionsOf('A100', 8, 0)[0]]).toEqual(['float16', 'bfloat16']);
});

test('the self-test passes a sound device and fails one that computes wrongly', async () => {
  expect(await selfTest(resident(), 'float32')).toBeLessThan(1e-5);
  vi.spyOn(Network.prototype, 'copy').mockImplementation((source, target, moves) => {
    if (target.blocks[0].allocator === host()) copyOnHost(source, target, moves);
  });
  await expect(selfTest(resident(), 'float32')).rejects.toThrow("from the CPU's");
});

test.each([
  [{ 'cpu.max': '100000 100000\n' }, 1],
  [{ 'cpu.max': 'max 100000\n' }, availableParallelism()],
  [{ 'cpu/cpu.cfs_quota_us': '50000\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 1],
  [{ 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' }, availableParallelism()],
  [{}, availableParallelism()],
])("threads respect a container's CPU limit: %o", (files, cores) => {
  const cgroup = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cgroup, name)), { recursive: true });
    writeFileSync(join(cgroup, name), text);
  }
  expect(cpuLimit(cgroup)).toBe(cores);
});
