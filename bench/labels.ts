// Times `karum label` and `karum inspect` on a made-up run: node dist/bench/labels.js [PAIRS]
import { spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { randomFor } from '#search';

const pairs = Number(process.argv[2] ?? 1_000_000);
const segmentsInRow = 5;
const karum = fileURLToPath(new URL('../../bin/karum.js', import.meta.url));
const random = randomFor('labels');

const signs = 'a šur ma lik ḫu um i dí bi₄ ša lim en nam ku ra ṣí lá tù pì ni'.split(' ');
const clauses = [
  ['$N ma-na KÙ.BABBAR ṣa-ru-pá-am i-ṣé-er $A $B i-šu', '$A owes $N minas of refined silver to $B.'],
  ['um-ma $A-ma a-na $B qí-bi-ma $N TÚG.ḪI.A šé-bi₄-lam', 'From $A to $B: send me $N textiles.'],
  ['IGI $A DUMU $B x x ITU.$N.KAM li-mu-um $A', 'Witnessed by $A son of $B <gap> month $N, eponymy $A.'],
  ['$N GÍN AN.NA a-na $A ù $B a-dí-in ú-lá i-tù-ra-am', 'I gave $N shekels of tin to $A and $B, and none came back.'],
];

/** The `n`th segment of a stream: a stock clause, as in real tablets, with its own names and number. */
function segmentOf(stream: number, n: number) {
  let drawn = n * 16;
  const below = (bound: number) => Math.floor(random(stream, drawn++) * bound);
  const [A, B] = [0, 1].map(() => Array.from({ length: 4 }, () => signs[below(signs.length)]).join('-'));
  const slots: Record<string, string> = { A, B, N: String(2 + below(58)) };
  const [source, translation] = clauses[below(clauses.length)].map((text) =>
    text.replace(/\$(\w)/g, (_, slot: string) => slots[slot]),
  );
  const confidence = random(stream, drawn);
  const candidates = [{ text: translation, count: 1, utility: 100 * confidence, logProb: -10.5, from: 'greedy' }];
  return { source, translation, confidence, flags: [], candidates };
}

function* rowsOf(stream: number, count: number) {
  for (let first = 0; first < count; first += segmentsInRow) {
    const segments = Array.from({ length: Math.min(segmentsInRow, count - first) }, (_, i) =>
      segmentOf(stream, first + i),
    );
    const joined = (side: 'source' | 'translation') => segments.map((segment) => segment[side]).join(' ');
    const row = { id: `tablet-${stream}-${first}`, source: joined('source'), translation: joined('translation') };
    yield `${JSON.stringify({ ...row, segments })}\n`;
  }
}

const reportUsage = `data:text/javascript,${encodeURIComponent(
  "import { writeSync } from 'node:fs'; process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));",
)}`;

function measure(cwd: string, command: string) {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', reportUsage, karum, ...command.split(' ')], {
    cwd,
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  if (status !== 0) throw new Error(`karum ${command} failed`);
  const usage = JSON.parse(String(output[3])) as NodeJS.ResourceUsage;
  return {
    command: `karum ${command}`,
    seconds: Math.round((performance.now() - start) / 100) / 10,
    cpuSeconds: Math.round((usage.userCPUTime + usage.systemCPUTime) / 1e5) / 10,
    peakMegabytes: Math.round((usage.maxRSS * 1024) / 1e6),
  };
}

const folder = await mkdtemp(join(tmpdir(), 'karum-bench-'));
try {
  await writeFile(join(folder, 'run.jsonl'), rowsOf(0, pairs));
  await writeFile(join(folder, 'human.jsonl'), rowsOf(1, 7500));
  await writeFile(join(folder, 'test.jsonl'), rowsOf(2, 500));
  const label = 'label run.jsonl --preset akkadian --human human.jsonl --exclude test.jsonl -o pairs.jsonl';
  console.table([label, 'inspect pairs.jsonl'].map((command) => measure(folder, command)));
} finally {
  await rm(folder, { recursive: true });
}
