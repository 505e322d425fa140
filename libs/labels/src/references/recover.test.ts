import { describe, expect, it } from 'vitest';
import { fileOf } from '../../../../test/support/jobs.js';
import { recoverPairs } from './recover.js';

const corpus = fileOf(
  'corpus.csv',
  `oare_id,aliases,label,excavation_no,transliteration
a,BIN 4 12 | CCT 3 5a,Cuneiform Tablet NBC 100 (BIN 4 12),,a-na
b,"BIN 41 2, CCT 3 5b",,,um-ma
c,,Cuneiform Tablet Kt 94/k 1311 (AKT 6c 70),Kt 94/k 1311,qí-bi-ma
c,,,Kt 94/k 1311,qí-bi-ma
d,ICK 1 9,,Kt v/k 7,IGI
e,ICK 1 9,,Kt 5/k 7,KIŠIB
f,TC 2 1,,,ša
f,TC 2 1,,,ki-ma
g,TC 2 2,,unknown,
`,
);
const recover = (reference, options = { corpus }) =>
  recoverPairs(fileOf('cited.csv', `reference,translation\n"${reference}",Text\n`), options);

describe('recovering transliterations', () => {
  it.each([
    ['a', ['BIN 4 12', 'BIN IV, 12', 'bin iv 012', 'BIN 4, no. 12', 'CCT III 5A', 'CCT 3 5a = BIN 4 12', 'NBC100']],
    ['b', ['BIN 41 2', 'CCT 3, 5b']],
    ['c', ['Kt 94/k 1311', 'kt94k 1311', 'Kt. 94/K, 1311', 'kt94k1311', 'AKT VIc, 70', 'Kt 94/k 1311 (AKT 6c 70)']],
    ['d', ['Kt v/k 7', 'ktvk 7', 'Kt v/k 7 (ICK I 9)']],
  ])('finds tablet %s however it is cited', async (tablet, references) => {
    for (const reference of references) {
      expect((await recover(reference)).pairs).toMatchObject([{ tablet, translation: 'Text', origin: 'human' }]);
    }
  });

  it.each([
    ['ICK 1 9', 'ambiguous', ['d', 'e']],
    ['BIN 4 12 (CCT 3 5b)', 'ambiguous', ['a', 'b']],
    ['TC 2 1', 'ambiguous', ['f']],
    ['TC 2 2', 'no transliteration', ['g']],
    ...['CCT 3 5', 'BIN 412', 'BIN 4 12 (envelope)', 'Kt 94/k 1311+2', 'unknown', ''].map((r) => [r, 'unmatched', []]),
  ])('reports "%s" as %s', async (reference, problem, tablets) => {
    expect(await recover(reference)).toEqual({ pairs: [], unresolved: [{ row: 1, reference, problem, tablets }] });
  });

  it('takes references from a catalogue, and asks for one when the corpus has none', async () => {
    const bare = fileOf('bare.csv', 'oare_id,transliteration\nz,a-na\n');
    await expect(recover('BIN 6 1', { corpus: bare })).rejects.toThrow(/--catalogue/);
    const catalogue = fileOf('labels.csv', 'oare_id,label\nz,BIN 6 1\n');
    expect((await recover('BIN VI 1', { corpus: bare, catalogue })).pairs).toMatchObject([{ source: 'a-na' }]);
  });
});
