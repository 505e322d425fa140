import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import type { QueueDepth } from './queues.js';

export function taskMetrics(registry: Registry) {
  const registers = [registry];
  return {
    running: new Gauge({ name: 'karum_tasks_running', help: 'Tasks in this process.', registers }),
    tasks: new Counter({
      name: 'karum_tasks_total',
      help: 'Tasks that have ended.',
      labelNames: ['stage', 'outcome'],
      registers,
    }),
    seconds: new Histogram({
      name: 'karum_task_seconds',
      help: 'How long finished tasks took.',
      labelNames: ['stage'],
      buckets: [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000],
      registers,
    }),
  };
}

export function dispatchMetrics(registry: Registry, depths: () => Promise<QueueDepth[] | undefined>) {
  const registers = [registry];
  const gauges = {
    waiting: 'Tasks that wait in a queue.',
    active: 'Tasks that have been taken from a queue and not finished.',
    consumers: 'Workers or reducers that take from a queue.',
  };
  for (const field of ['waiting', 'active', 'consumers'] as const) {
    new Gauge({
      name: `karum_queue_${field}`,
      help: gauges[field],
      labelNames: ['queue'],
      registers,
      async collect() {
        const found = await depths();
        this.reset();
        for (const depth of found ?? []) this.set({ queue: depth.queue }, depth[field]);
      },
    });
  }
  return {
    jobs: new Gauge({ name: 'karum_active_jobs', help: 'Jobs with work left.', registers }),
    added: new Counter({ name: 'karum_reconciled_tasks_total', help: 'Tasks that the reconciler added.', registers }),
    passed: new Gauge({
      name: 'karum_reconciled_timestamp_seconds',
      help: 'When the last pass ended well.',
      registers,
    }),
  };
}
