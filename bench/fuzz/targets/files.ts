import { collect, openRows } from '#corpus';
import type { FuzzTargets } from '../target.js';

export const targets: FuzzTargets = {
  lines: {
    samples: () => ['\uFEFFThe wall fell.\r\n\r\nšu-ma lá iš-qú-ul\r\n', 'one\rtwo\rthree\r', 'id,text\n1,a\n'],
    tokens: ['\r\n', '\t', '\u2028', '{"text":', 'text', ','],
    run: async (_, path) => collect(await openRows(path)),
  },
};
