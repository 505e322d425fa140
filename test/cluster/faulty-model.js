// A model's process with the real engine, which a source can crash or hold up. It prints what happens to it.
import { existsSync, readFileSync, writeSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { answerParent } from '#child';
import { openGenerator, resolveDevice } from '#engine';
import { modelMethods } from '../../dist/libs/engine/src/isolated/methods.js';

const say = (event) => writeSync(1, `${event} ${process.pid}\n`);
const hold = process.env.HOLD_FILE;

/** Lasts as long as the file does. If the file says `block`, the thread is blocked as native code would block it. */
async function wait(signal) {
  const blocks = readFileSync(hold, 'utf8') === 'block';
  say('holding');
  while (existsSync(hold) && !signal.aborted) {
    if (blocks) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    else await setTimeout(25);
  }
  if (signal.aborted) say('aborted');
}

async function openFaulty(model, options) {
  const engine = await openGenerator(model, options);
  say('opened');
  return {
    roundTrip: (texts) => engine.roundTrip(texts),
    async generate(request) {
      const has = (word) => request.sources.some((source) => source.toUpperCase().includes(word));
      if (has('CRASH')) process.kill(process.pid, 'SIGKILL');
      if (has('HOLD') && existsSync(hold)) await wait(request.signal);
      return engine.generate(request);
    },
  };
}

answerParent(modelMethods({ resolveDevice, openGenerator: openFaulty }));
