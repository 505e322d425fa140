import { readdirSync, readFileSync } from 'node:fs';

export interface Timing {
  seconds: number;
  processorSeconds: number;
}

/** Times some work, which becomes the table's row of that name. */
export type Time = <T>(name: string, work: () => T | Promise<T>) => Promise<T>;

const ticksInSecond = 100;

/** The processor time of a process and its descendants, living or ended, from Linux's /proc. */
function processorSecondsOf(pid: string): number {
  const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  try {
    // After the command's name, these are utime, stime, cutime and cstime.
    const ticks = read('stat').split(') ').at(-1)!.split(' ').slice(11, 15);
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => read(`task/${task}/children`).match(/\d+/g) ?? [],
    );
    const parts = [...ticks.map((count) => Number(count) / ticksInSecond), ...children.map(processorSecondsOf)];
    return parts.reduce((sum, part) => sum + part);
  } catch {
    // It ended while it was being read.
    return 0;
  }
}

export const timerInto =
  (timings: Map<string, Timing>): Time =>
  async (name, work) => {
    const [spent, start] = [processorSecondsOf('self'), performance.now()];
    const result = await work();
    const seconds = (performance.now() - start) / 1000;
    timings.set(name, { seconds, processorSeconds: processorSecondsOf('self') - spent });
    return result;
  };
