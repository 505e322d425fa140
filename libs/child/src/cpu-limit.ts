import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

/** The cores this process may use: the machine's, or fewer under a container's CPU limit (cgroup v2 or v1). */
export function cpuLimit(cgroup = '/sys/fs/cgroup'): number {
  const read = (name: string) => (existsSync(join(cgroup, name)) ? readFileSync(join(cgroup, name), 'utf8') : '');
  const [quota, period] = (read('cpu.max') || `${read('cpu/cpu.cfs_quota_us')} ${read('cpu/cpu.cfs_period_us')}`)
    .split(/\s+/)
    .map(Number);
  return Math.min(availableParallelism(), quota > 0 ? Math.ceil(quota / period) : Infinity);
}
