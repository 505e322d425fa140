import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '#errors';
import { memoryInfo, openLibrary, type Pointer, runtimeFolders } from '#onnx';
import type { Device } from './device.js';

const computeCapabilityMajor = 75;
const computeCapabilityMinor = 76;
const outOfMemory = 2;

/** NVIDIA's GPUs. Throws, with what to install, when there is none to use. */
export function cudaDevices(): Device[] {
  const driver = openDriver();
  const devices = Array.from({ length: driver.read('cuDeviceGetCount(_Out_ int*)') }, (_, i) => cudaDevice(driver, i));
  if (!existsSync(join(runtimeFolders().libraries, 'libonnxruntime_providers_cuda.so'))) {
    throw new Error('ONNX Runtime\'s CUDA provider is not installed. Run "karum doctor --install-cuda".');
  }
  return devices;
}

/** Has onnxruntime-node fetch the CUDA provider that matches it. */
export function installCuda(): void {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new InputError('The CUDA provider is made for Linux on x64 only. Use --device webgpu here.');
  }
  const script = join(runtimeFolders().root, 'script', 'install.js');
  const { status } = spawnSync(process.execPath, [script], {
    stdio: 'inherit',
    env: { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'true' },
  });
  if (status !== 0) throw new Error('The CUDA provider could not be installed; the lines above say why.');
}

function openDriver() {
  try {
    const library = openLibrary('libcuda.so.1');
    const run = (prototype: string, ...args: unknown[]) => {
      const status = library.func(`int ${prototype}`)(...args) as number;
      if (status === outOfMemory) throw new Error('CUDA is out of memory');
      if (status !== 0) throw new Error(`CUDA error ${status} in ${prototype.split('(')[0]}`);
    };
    /** Calls a function whose first parameter receives its answer. */
    const read = <T = number>(prototype: string, ...args: unknown[]) => {
      const answer = [null];
      run(prototype, answer, ...args);
      return answer[0] as T;
    };
    run('cuInit(uint)', 0);
    return { run, read };
  } catch (cause) {
    throw new Error('No NVIDIA GPU was found. Install its driver; in a container, ask for a GPU.', { cause });
  }
}

/** The provider is built with CUDA 13, which needs compute capability 7.5. bfloat16 needs 8. */
export function precisionsOf(name: string, major: number, minor: number): Device['precisions'] {
  if (major >= 8) return ['bfloat16', 'float16', 'float32'];
  if (major === 7 && minor >= 5) return ['float16', 'float32'];
  throw new Error(
    `${name} has compute capability ${major}.${minor}, and the CUDA provider needs 7.5 (a T4 or later). ` +
      `Use --device webgpu or cpu, or leave it out of CUDA_VISIBLE_DEVICES.`,
  );
}

function cudaDevice({ run, read }: ReturnType<typeof openDriver>, index: number): Device {
  const spelt = Buffer.alloc(256);
  run('cuDeviceGetName(char*, int, int)', spelt, spelt.length, index);
  const name = spelt.toString('utf8', 0, spelt.indexOf(0));
  const attribute = (key: number) => read('cuDeviceGetAttribute(_Out_ int*, int, int)', key, index);
  let context: Pointer | undefined;
  const enter = () =>
    run('cuCtxSetCurrent(void*)', (context ??= read<Pointer>('cuDevicePrimaryCtxRetain(_Out_ void**, int)', index)));
  return {
    kind: 'cuda',
    name,
    precisions: precisionsOf(name, attribute(computeCapabilityMajor), attribute(computeCapabilityMinor)),
    memoryBytes() {
      enter();
      return Number(read('cuMemGetInfo_v2(_Out_ size_t*, _Out_ size_t*)', [0]));
    },
    // TF32 would make float32 less exact than it says.
    provider: { name: 'CUDA', options: { device_id: String(index), use_tf32: '0' } },
    // Caches come straight from the driver, because ONNX Runtime's arena never gives memory back.
    deviceMemory: () => ({
      info: memoryInfo('Cuda', index),
      allocate(bytes) {
        enter();
        const pointer = read<Pointer>('cuMemAlloc_v2(_Out_ void**, size_t)', bytes);
        run('cuMemsetD8_v2(void*, uint8_t, size_t)', pointer, 0, bytes);
        run('cuCtxSynchronize()');
        return pointer;
      },
      free(pointer) {
        enter();
        run('cuMemFree_v2(void*)', pointer);
      },
    }),
  };
}
