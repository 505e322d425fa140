import { expect, it } from 'vitest';
import { faithfulnessFlags, presets } from '../presets.js';

it.each([
  ['Take 2 tablets.', 'Nehmen Sie zwei Tabletten.', []],
  ['Take 2 tablets.', 'Nehmen Sie 3 Tabletten.', ['numbers']],
  ['Take 2 tablets.', 'Nehmen Sie Tabletten.', ['numbers']],
  ['Take the tablets.', 'Nehmen Sie 20 Tabletten.', ['numbers']],
  ['It costs 1,200.50 at 6 p.m.', 'Um 18:00 Uhr kostet es 1 200,50.', []],
  ['It has 3.1 million on May 5.', '5 月 5 日有 310 萬。', []],
  ['It has 3.1 million.', '有 31 萬。', ['numbers']],
  ['It has 3 million.', 'Es hat 3 Milliarden.', ['numbers']],
  ['It is 30 miles away.', 'Es ist 48 km entfernt.', []],
  ['Unplug the device and wait, then take out the four screws.', 'Gerät ausstecken.', ['short']],
  ['Unplug the device and wait, then take out the screws.', '拔掉裝置並等待，然後取出螺絲。', []],
])('prose: %s, %s', (source, translation, flags) => {
  expect(faithfulnessFlags(presets.plain, source, translation)).toEqual(flags);
});

it.each([
  ['⅓ ma-na 5 GÍN', '⅓ mina 5 shekels', true],
  ['⅓ ma-na 5 GÍN', '25 shekels', true],
  ['⅓ ma-na 5 GÍN', '⅔ shekels 15 grains', false],
  ['5 ma-na', '5 shekels', false],
  ['1 GÚ 10 ma-na', '70 minas', true],
  ['½ GÍN 45 ŠE', '¾ shekel', true],
  ['½ ma-na LÁ 2 GÍN', '28 shekels', true],
  ['2 li-im 1 me-at 10 TÚG', '2,110 textiles', true],
  ['1 me-at 10 TÚG', '100 textiles', false],
  ['4 ANŠE a-na ITU.1.KAM', 'four donkeys for a month', true],
  ['ší-ta na-ru-qá-tim', '2 sacks', true],
  ['a-na 6 ha-am-ša-tim', 'within some weeks', false],
])('Old Assyrian: %s, %s', (source, translation, agrees) => {
  expect(presets.akkadian.unmatched(source, translation).length === 0).toBe(agrees);
});
