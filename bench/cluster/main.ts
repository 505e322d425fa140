import { busy } from './busy.js';
import { memory } from './memory.js';
import { throughput } from './throughput.js';

const benchmarks: Record<string, (args: string[]) => Promise<{ met: boolean }>> = { throughput, memory, busy };
const [name, ...args] = process.argv.slice(2);
if (!Object.hasOwn(benchmarks, name)) throw new Error(`Name a benchmark: ${Object.keys(benchmarks).join(', ')}.`);

const result = await benchmarks[name](args);
console.log(JSON.stringify(result, (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value), 2));
process.exitCode = result.met ? 0 : 1;
