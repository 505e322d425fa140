// A user's script. The package test compiles it strictly, in a project that has installed the tarball, and runs it.
import { InputError, KarumClient, type ResultRow, score, select, translate } from 'karum';

const [model, server] = process.argv.slice(2);
const texts = ['The wall fell.', 'Send the tin.'];

const { report, rows } = await translate(texts, { model, recipe: 'greedy', device: 'cpu' });
const local: ResultRow[] = [];
for await (const row of rows()) local.push(row);

const client = new KarumClient(server);
const { job } = await client.submit({ texts, models: [model], recipe: 'greedy' });

console.log(
  JSON.stringify({
    rows: report.rows,
    translations: local.map(({ translation }) => translation),
    served: (await client.watch(job.id)).state,
    winner: select(['', 'the wall fell', 'the wall fell', 'a tower']).candidates[0].text,
    chrf: (await score(texts, { references: [texts] })).chrf,
    // @ts-expect-error The types know the devices.
    refused: await translate(texts, { model, device: 'abacus' }).catch((error: unknown) => error instanceof InputError),
  }),
);
