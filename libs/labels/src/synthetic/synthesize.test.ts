import { describe, expect, it } from 'vitest';
import { fileOf } from '../../../../test/support/jobs.js';
import { pairOf } from '../records.js';
import { readNames } from './names.js';
import { openSynthesis } from './synthesize.js';

const names = 'examples/labels/names.csv';

async function make(options, ...real) {
  const synthesize = await openSynthesis({ names, formulas: 0, variants: 0, preset: 'akkadian', seed: 0, ...options });
  return [...synthesize(real.map(([source, translation]) => pairOf('human', 'T', source, translation)))];
}
const gapsIn = (text) => text.split('<gap>').length - 1;

describe('an onomasticon', () => {
  it.each([
    'Name,Duplicate,Spellings_semicolon_separated,Aliases\n,,,\nŠū-Anum,,Šu-A-nu-um; Šu-[A]N;Šu-x,\nA-<gap>,,A-x,\n',
    ',id,translation,transliteration\n0,1,Šū-Anum,Šu-A-nu-um\n1,2,Šū-Anum,Šu-AN\n2,3,{d}UTU-GAL,{d}UTU-GAL\n',
  ])('gives whole names, spelt as on a tablet', async (content) => {
    expect(await readNames(fileOf('n.csv', content))).toEqual([
      { name: 'Šū-Anum', spellings: ['šu-a-nu-um', 'šu-AN'] },
    ]);
  });

  it('must have names and spellings', async () => {
    await expect(readNames(fileOf('n.csv', 'id,text\n1,a\n'))).rejects.toThrow(/is no onomasticon/);
  });
});

describe('formulas', () => {
  it('are of every kind, all different, and fixed by the seed', async () => {
    const made = await make({ formulas: 300 });
    expect(new Set(made.map(({ source }) => source)).size).toBe(300);
    const kinds = new Set(made.map(({ tablet }) => tablet.split(':')[0]));
    expect(kinds).toEqual(new Set(['seal', 'witness', 'address', 'date', 'debt']));
    expect(await make({ formulas: 300 })).toEqual(made);
    expect(await make({ formulas: 300, seed: 1 })).not.toEqual(made);
  });

  it('have a gap on both sides in a fifth of their slots', async () => {
    const many = Array.from({ length: 2000 }, (_, i) => i.toString(8).replace(/\d/g, (digit) => 'bdgklmnr'[digit]));
    const file = fileOf('n.csv', `Name,spellings\n${many.map((stem) => `A${stem}u,a-${stem}u\n`).join('')}`);
    const made = await make({ formulas: 3000, names: file });
    const lists = made.filter(({ translation }) => /^Seal.*son.*son/.test(translation));
    expect(lists.filter(({ source, translation }) => gapsIn(source) !== gapsIn(translation))).toEqual([]);
    expect(gapsIn(lists.map(({ source }) => source).join(' ')) / (4 * lists.length)).toBeCloseTo(0.2, 1);
  });

  it("take a user's templates beside the built-in ones", async () => {
    const made = await make({ formulas: 100, templates: 'examples/labels/templates.json' });
    const pairs = made.map(({ source, translation }) => `${source} = ${translation}`);
    expect(pairs).toContainEqual(expect.stringMatching(/^(\d+) ANŠE.HI.A a-na .* = I gave \1 donkeys to /));
    expect(pairs).toContainEqual(expect.stringMatching(/^KIŠIB/));
  });

  it.each([
    ['{', /is not JSON/],
    ['{"templates": [{"kind": "a", "source": "$town", "translation": "$town"}]}', /\$town .* is no slot/],
    ['{"templates": [{"kind": "a", "source": "$name1", "translation": "$name2"}]}', /one side only/],
    ['{"numbers": {"month": [1, 12]}}', /already a kind/],
  ])('refuse the templates %s', async (content, message) => {
    await expect(make({ templates: fileOf('t.json', content) })).rejects.toThrow(message);
  });
});

describe('variants', () => {
  it('leave the parts of a compound numeral, and swap the number beside it', async () => {
    const real = ['1 me-at 10 ṣí-pá-ra-tum 7 ANŠE ù ší-nu e-šé-ra-at', '110 pins, 7 donkeys and 10 sets of teeth.'];
    const made = await make({ variants: 9 }, real);
    expect(made.length).toBeGreaterThan(2);
    for (const { source, translation } of made) {
      const [, donkeys] = /^1 me-at 10 ṣí-pá-ra-tum (\d) ANŠE/.exec(source);
      expect(translation).toBe(`110 pins, ${donkeys} donkeys and 10 sets of teeth.`);
    }
  });

  it('swap a name and a number alike on both sides, and keep their tablet', async () => {
    const real = ['um-ma ku-li-a-ma 12 GÍN a-na ku-li-a', "Thus Kulīya: 12 shekels to Kulīya's house."];
    const made = await make({ variants: 20 }, real);
    const known = await readNames(names);
    expect(made.length).toBeGreaterThan(10);
    for (const { source, translation, tablet, origin } of made) {
      const [, spelling, number] = /^um-ma (\S+)-ma (\d+) GÍN a-na \1$/.exec(source);
      const { name } = known.find(({ spellings }) => spellings.includes(spelling));
      expect([translation, tablet, origin]).toEqual([
        `Thus ${name}: ${number} shekels to ${name}'s house.`,
        'T',
        'variant',
      ]);
    }
  });

  it.each([
    ['⅓ ma-na 2 GÍN', '22 shekels'],
    ['2 ½ GÍN', '2 ½ shekels'],
    ['1 ma-na', '1 mina'],
    ['5 GÍN 5 TÚG', '5 shekels and five textiles'],
    ['2 me-at 2 TÚG', '202 textiles'],
    ['ku-li-a ù ku-li-a', 'Kuliya and he'],
    ['IGI ku-li-a', 'Before Kuliya-ilī'],
  ])('leave "%s" alone beside "%s"', async (...real) => {
    expect(await make({ variants: 5 }, real)).toEqual([]);
  });
});
