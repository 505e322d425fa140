import { existsSync } from 'node:fs';
import { totalmem } from 'node:os';
import { openLibrary, type Pointer } from '#onnx';
import { cpu } from './cpu.js';
import type { Device } from './device.js';

interface Adapter {
  name: string;
  type: 'discrete' | 'integrated' | 'software';
  memoryBytes: number;
}

const slow = {
  discrete: undefined,
  integrated: 'it shares the memory of the CPU',
  software: 'it is a software adapter',
};

/** A quick look that spares a machine with no GPU the loading of Vulkan's drivers. */
export const mayHaveGpu = (): boolean =>
  process.platform !== 'linux' || ['/dev/dri', '/dev/nvidiactl'].some(existsSync);

/** The adapter that WebGPU takes. Throws, with what to install, when there is none. */
export function webGpuDevices(): Device[] {
  const adapters: Adapter[] =
    process.platform === 'darwin'
      ? [{ name: cpu.name, type: 'integrated', memoryBytes: totalmem() }]
      : vulkanAdapters();
  const [adapter] = Object.keys(slow).flatMap((type) => adapters.filter((one) => one.type === type));
  if (!adapter)
    throw new Error(
      'No WebGPU adapter was found. Install the Vulkan loader (libvulkan1) and the Vulkan driver of the GPU.',
    );
  return [
    {
      kind: 'webgpu',
      name: adapter.name,
      precisions: ['float32', 'float16'],
      slow: slow[adapter.type],
      memoryBytes: () => (adapter.type === 'discrete' ? adapter.memoryBytes : cpu.memoryBytes() / 2),
      provider: { name: 'WebGPU', options: { powerPreference: 'high-performance', enableInt64: '1' } },
      deviceMemory: (session) => session.allocator('WebGPU_Buf'),
    },
  ];
}

/** ONNX Runtime does not say which adapter it has, so Vulkan is asked what there is. */
function vulkanAdapters(): Adapter[] {
  let vulkan;
  try {
    vulkan = openLibrary(process.platform === 'win32' ? 'vulkan-1.dll' : 'libvulkan.so.1');
  } catch {
    return [];
  }
  // VkInstanceCreateInfo, with nothing but its type.
  const request = new Uint32Array(16).fill(1, 0, 1);
  const instance: Pointer[] = [0n];
  if (vulkan.func('int vkCreateInstance(void*, void*, _Out_ void**)')(request, null, instance) !== 0) return [];
  const handles = new BigUint64Array(16);
  const count = Uint32Array.of(handles.length);
  const enumerate = vulkan.func('int vkEnumeratePhysicalDevices(void*, void*, void*)');
  const status = enumerate(instance[0], count, handles) as number;
  const adapters = [...handles.subarray(0, status < 0 ? 0 : count[0])].map((handle): Adapter => {
    const read = (name: string) => {
      const struct = Buffer.alloc(1024);
      vulkan.func(`void vkGetPhysicalDevice${name}(void*, void*)`)(handle, struct);
      return struct;
    };
    // Offsets: deviceType 16 and deviceName 20; memoryHeaps 264, each a size and flags whose first bit means local.
    const [properties, memory] = [read('Properties'), read('MemoryProperties')];
    const heaps = Array.from(
      { length: 16 },
      (_, i) => Number(memory.readBigUInt64LE(264 + 16 * i)) * (memory[272 + 16 * i] & 1),
    );
    const types: Adapter['type'][] = ['software', 'integrated', 'discrete', 'integrated', 'software'];
    return {
      name: properties.toString('utf8', 20, properties.indexOf(0, 20)),
      type: types[properties.readUInt32LE(16)],
      memoryBytes: Math.max(...heaps),
    };
  });
  vulkan.func('void vkDestroyInstance(void*, void*)')(instance[0], null);
  return adapters;
}
