import { expect, it } from 'vitest';
import { writeSep } from './nahuatl.js';

it.each([
  ['cualli tonalli', 'kuali tonali'],
  ['Nicnequi ce tzapotl', 'Nikneki se tsapotl'],
  ['Huehuetl ihuan CIHUATL', 'Ueuetl iuan SIUATL'],
  ['tecuhtli quauhtli', 'teuktli kuautli'],
  ["tlahtolli tla'tol ehecatl", 'tlajtoli tlajtol ejekatl'],
  ['āmoxtli çan yn yaotl', 'amoxtli san in yaotl'],
  ['michhuah nawatl', 'michuaj nauatl'],
])('writes %s as %s, and leaves that alone', (classical, sep) => {
  expect([writeSep(classical), writeSep(sep)]).toEqual([sep, sep]);
});
