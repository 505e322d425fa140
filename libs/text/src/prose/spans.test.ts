import { expect, it } from 'vitest';
import { protectedSpans } from './spans.js';

it.each([
  'See «https://example.org/a_(b)?c=1», or write to «a.b@example.org».',
  'Open «/etc/hosts», «~/.config/app.toml», «C:\\Users\\me\\a.txt», «src/main.ts» and «notes.txt».',
  'Hello «{name}», «{{ count }}», «${user}», «%s», «%1$d», «%(who)s» and «%.2f».',
  'Click «<a href="x y">»here«</a>» or «<br/>», and «&amp;» too.',
  'Run «`ls -l`» with «--all» on «file_name» for «@anna».',
  'Well done «👍🏽», «👩‍👩‍👧» and «🇩🇪».',
  'It rose 5% as of 3/4/2020 and/or later, if a < b and c > d. We met.It was 50%-ish, #1 in km/h.',
])('%s', (marked) => {
  const text = marked.replace(/[«»]/g, '');
  const found = protectedSpans(text).map(({ start, end }) => text.slice(start, end));
  expect(found).toEqual(marked.match(/(?<=«).*?(?=»)/g) ?? []);
});
