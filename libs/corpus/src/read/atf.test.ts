import { expect, it } from 'vitest';
import { read, texts } from '../../../../test/support/input-files.js';

const tablets = `&P000001 = Kt 1/a
#atf: lang akk
@tablet
@obverse
1. 2(disz) _ma-na_
#tr.en: Two minas
#tr.de: Zwei Minen
$ single ruling
2. <<a>> i-s,e2-er
   a-szur3
# erased sign
>>Q000001 12
$ rest broken
@reverse
$ beginning missing
1'. i-szu
#tr.en: he owes.

&P000002 = Kt 2
$ blank space
`;

it.each([
  ['a.atf', tablets],
  ['a.txt', `Primary publication: Kt 1/a\nMuseum no.: 7\nTransliteration:\n${tablets}`.replaceAll('\n', '\r\n')],
  ['a', tablets],
])('reads one row a tablet from %s', async (name, content) => {
  expect(await read(name, content, { keepColumns: true })).toEqual([
    {
      id: 'P000001',
      text: '2(disz) _ma-na_\n<<a>> i-s,e2-er a-szur3\n[...]\ni-szu',
      columns: { label: 'Kt 1/a', translation: 'Two minas\nhe owes.' },
    },
    { id: 'P000002', text: '', columns: { label: 'Kt 2', translation: '' } },
  ]);
});

it("takes ORACC's translation block for the translation", async () => {
  const content = '&X000001\n1. a-na\n@translation labeled en project\n@label o 1\nTo\n@(2) him\n';
  expect(await read('a.atf', content, { keepColumns: true })).toMatchObject([
    { text: 'a-na', columns: { translation: 'To\nhim' } },
  ]);
});

it('keeps lines that were typed without a heading, a number or a space', async () => {
  expect(await texts('a.atf', '1.a-na\num-ma\na+2. 1(u)\n1.5 GÍN\n')).toEqual(['a-na\num-ma\n1(u)\n1.5 GÍN']);
  await expect(texts('a.atf', '&P000001\n2 ma-na\n')).rejects.toThrow(/line 2: .* quantity or a line number/);
});
