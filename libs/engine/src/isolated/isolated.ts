// ONNX Runtime can crash the process that holds it, and keeps memory after a session is released.
import { Child, type ChildOptions, forwarding } from '#child';
import type { Generator } from '#schemas';
import type { AskedDevice, ModelChoice, ModelMethods } from './methods.js';

/** The engine, with each model in a process of its own. */
export class IsolatedEngine {
  private readonly children = new Set<Child<ModelMethods>>();

  constructor(
    private readonly onOutput?: ChildOptions['onOutput'],
    private readonly entry = new URL('main.js', import.meta.url),
  ) {}

  /** As `resolveDevice`. The process that made the self-test ends, and holds no memory on the GPU. */
  async resolveDevice(device: AskedDevice) {
    const child = this.start();
    return child.remote.resolve(device).finally(() => this.end(child));
  }

  /** A crash rejects the calls in flight, and the next call loads the model again. */
  async openGenerator(choice: ModelChoice): Promise<Generator & { device: string }> {
    const child = this.start();
    let opening: Promise<string> | undefined;
    const open = () => {
      if (!child.isRunning) opening = undefined;
      return (opening ??= child.remote.open(choice).catch((error: unknown) => {
        opening = undefined;
        throw error;
      }));
    };
    const device = await open().catch(async (error: unknown) => {
      await this.end(child);
      throw error;
    });
    const call = (method: string, args: unknown[]) => open().then(() => child.call(method, args));
    return forwarding<Generator & { device: string }>(call, { device, close: () => this.end(child) });
  }

  /** Ends every process, even one that is still loading. */
  async close(): Promise<void> {
    await Promise.all([...this.children].map((child) => this.end(child)));
  }

  private start(): Child<ModelMethods> {
    const child = new Child<ModelMethods>({ entry: this.entry, name: "the model's process", onOutput: this.onOutput });
    this.children.add(child);
    return child;
  }

  private async end(child: Child<ModelMethods>): Promise<void> {
    await child.close();
    this.children.delete(child);
  }
}
