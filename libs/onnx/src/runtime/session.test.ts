import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { encodeGraph, Graph, Session, tensor } from '../index.js';

test('a session closes once, and refuses to run after that', async () => {
  const graph = new Graph();
  graph.output('y', 'float32', graph.op('Neg', [graph.input('x', 'float32', [1])]));
  const session = await Session.open(encodeGraph(graph));
  const [x, y] = [tensor(Float32Array.of(2)), tensor(Float32Array.of(0))];
  await session.run({ x }, { y });
  expect(y.data[0]).toBe(-2);
  session.close();
  session.close();
  await expect(session.run({ x }, { y })).rejects.toThrow('the Session is closed');
});

test.runIf(process.platform === 'linux').each(['before', 'after'])('a program may use koffi %s Karum does', (when) => {
  const own = `const { default: koffi } = await import('koffi');
    koffi.config({ ...koffi.config(), sync_stack_size: 1 << 20 });
    console.log(koffi.load('libc.so.6').func('int abs(int)')(-3));`;
  const karum = `console.log(typeof ((await import('#onnx')).host()));`;
  const program = when === 'before' ? own + karum : karum + own;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' });
  expect(printed.trim().split('\n').sort()).toEqual(['3', 'object']);
});
