import type { Thread } from '#child';
import { messageOf } from '#errors';
import type { Draw, Outcome, Recipe } from '#schemas';
import { admit, fairShare, hasRoom, type Load } from '../schedule/admit.js';
import { type BatchPlan, halve, type LaneBudget } from '../schedule/plan.js';
import type { SearchTask } from '../schedule/task.js';
import type { Lane, LaneSetup } from './lane.js';
import type { BatchReport, Finished, Intake, SearchSettings } from './orders.js';

const outOfMemory = /out.?of.?(device.)?memory|failed to allocate|bad_alloc|ALLOC_FAILED/i;

/** Tasks that may share a batch. Several lanes take from one queue. */
export interface Queue {
  waiting: SearchTask[];
  plan: BatchPlan;
  settings: SearchSettings;
  /** Aborted to stop the queue's request, by its caller or by a batch that fails. */
  stop: AbortController;
  finish(task: number, outcome: Outcome): void;
}

export type LaneThread = Pick<Thread<Lane>, 'remote' | 'isRunning' | 'start' | 'close'>;

interface LaneState {
  thread: LaneThread;
  setup: LaneSetup;
  /** Whether the thread has had its setup. A lane that gets no work starts none. */
  isOpen?: boolean;
  /** The tasks of its batch by id, each as far on as the lane last said. */
  held?: Map<number, Load & { task: SearchTask }>;
  busy?: Promise<void>;
}

/**
 * Deals tasks to lanes, each of which runs a batch on a thread of its own. Whole batches side by side use cores better
 * than one batch split among threads, since small operators and searches are not worth splitting.
 */
export class Lanes {
  private queues: Queue[] = [];
  /** Whether a batch too large for one lane's budget is using the memory of all. */
  private exclusive = false;
  private closing = false;
  private turn = 0;

  /** `release` closes the sessions that the lanes share. */
  constructor(
    private readonly lanes: LaneState[],
    readonly budget: LaneBudget,
    private readonly release: () => void,
  ) {}

  add(queues: Queue[]): void {
    this.queues = [...new Set([...this.queues, ...queues])];
    this.dispatch();
  }

  /** The lanes take turns to work it out, between their steps. */
  async agreement(draws: Draw[], { tokenize }: Recipe): Promise<number> {
    const open = this.open();
    if (this.closing || open.length === 0) throw new Error('The model was closed.');
    return open[this.turn++ % open.length].thread.remote.agreement(draws, tokenize);
  }

  async close(): Promise<void> {
    this.closing = true;
    await Promise.all(this.lanes.map(async ({ busy }) => busy));
    await Promise.allSettled(this.open().map(({ thread }) => thread.remote.close()));
    await Promise.all(this.lanes.map(({ thread }) => thread.close()));
    this.release();
  }

  private open(): LaneState[] {
    return this.lanes.filter(({ isOpen, thread }) => isOpen && thread.isRunning);
  }

  private dispatch(): void {
    for (;;) {
      this.queues = this.queues.filter(({ waiting, stop }) => waiting.length > 0 && !stop.signal.aborted);
      const idle = this.lanes.filter(({ busy }) => !busy);
      const [queue] = this.queues;
      if (!queue || idle.length === 0 || this.exclusive) return;
      if (queue.plan.bytes > this.budget.bytes) {
        if (idle.length < this.lanes.length) return;
        this.exclusive = true;
      }
      idle[0].busy = this.run(idle[0], queue);
    }
  }

  /** Gives a lane waiting tasks, up to its share of all the work. */
  private intake(held: NonNullable<LaneState['held']>, { waiting }: Queue, plan: BatchPlan, padding: number): Intake {
    const share = () => {
      const running = this.lanes.map((lane) => lane.held && [...lane.held.values()]);
      return fairShare(
        plan,
        waiting,
        running,
        this.queues.map((queue) => queue.waiting),
      );
    };
    const loads = [...held.values()];
    const tasks = waiting.splice(0, admit(plan, loads, waiting, padding, share));
    for (const task of tasks) held.set(task.id, { task, source: task.source, width: task.width });
    const nextLength = waiting.at(0)?.source.tokens.length ?? 0;
    return { tasks, nextLength, wasRefused: tasks.length === 0 && hasRoom(plan, loads) };
  }

  private async run(lane: LaneState, queue: Queue): Promise<void> {
    const { thread } = lane;
    const { plan, settings, stop } = queue;
    const held: LaneState['held'] = (lane.held = new Map());
    const intake = this.intake(held, queue, plan, plan.sourceTokens);
    const finish = (finished: Finished[]) => {
      for (const [id, outcome] of finished) if (held.delete(id)) queue.finish(id, outcome);
    };
    const onReport = async ({ finished, running, padding }: BatchReport) => {
      finish(finished);
      for (const [id, width, position] of running) Object.assign(held.get(id)!, { width, position });
      return this.intake(held, queue, plan, plan.inWaves ? 0 : padding);
    };
    const free = (lanes = [lane]) =>
      Promise.allSettled(lanes.filter((one) => one.thread.isRunning).map((one) => one.thread.remote.free()));
    // Memory is reused from batch to batch, unless what is kept and what is needed could together be too much.
    const large = plan.bytes > this.budget.bytes / 2;
    try {
      lane.isOpen &&= thread.isRunning;
      if (!lane.isOpen) await thread.remote.open(lane.setup);
      lane.isOpen = true;
      if (large) await free(this.exclusive ? this.lanes : [lane]);
      finish(await thread.remote.run({ plan, settings, intake, signal: stop.signal, onReport }));
      if (large) await free();
    } catch (error) {
      await free();
      this.recover(
        queue,
        plan,
        [...held.values()].map(({ task }) => task),
        error,
      );
    }
    lane.busy = lane.held = undefined;
    this.exclusive = false;
    this.dispatch();
  }

  /** A batch that ran out of memory is tried again at half its size. Any other fault stops its request. */
  private recover(queue: Queue, plan: BatchPlan, unfinished: SearchTask[], error: unknown): void {
    const smaller = outOfMemory.test(messageOf(error)) && halve(plan);
    if (!smaller) return queue.stop.abort(error);
    queue.plan = smaller;
    queue.waiting.unshift(...unfinished);
    this.budget.rows = Math.min(this.budget.rows, smaller.rows);
    this.budget.waveRows = undefined;
    this.add([queue]);
  }
}
