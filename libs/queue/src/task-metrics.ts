import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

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
