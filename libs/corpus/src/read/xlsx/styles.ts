import { getFormatDateInfo, getFormatFromId, isDateFormat } from 'numfmt';
import { walkXml } from './xml.js';

/** A format code other than General. A date or a time is a number with such a code. */
export interface NumberFormat {
  code: string;
  shows: 'number' | 'date' | 'time' | 'timestamp';
}

/** Excel's own limit. */
const maxCodeLength = 255;

function formatOf(code: string | undefined): NumberFormat | undefined {
  if (!code || code.length > maxCodeLength || /^(general|@)$/i.test(code)) return undefined;
  if (!isDateFormat(code)) return { code, shows: 'number' };
  const { year, month, day, hours, minutes, seconds } = getFormatDateInfo(code);
  if (!(year || month || day)) return { code, shows: 'time' };
  return { code, shows: hours || minutes || seconds ? 'timestamp' : 'date' };
}

/** The built-in codes that differ by language, and that are dates wherever they are defined. */
const isLocalDate = (id: number) => (id >= 27 && id <= 31) || id === 36 || (id >= 50 && id <= 58);

/** The number format of each cell style. */
export function readStyles(xml: string): (NumberFormat | undefined)[] {
  const custom = new Map<number, NumberFormat | undefined>();
  const styles: (NumberFormat | undefined)[] = [];
  let list = '';
  walkXml(xml, {
    open(name, attribute) {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) list = name;
      const id = Number(attribute('numFmtId') ?? 0);
      if (name === 'numFmt' && list === 'numFmts') custom.set(id, formatOf(attribute('formatCode')));
      if (name !== 'xf' || list !== 'cellXfs') return;
      if (!custom.has(id)) custom.set(id, formatOf(isLocalDate(id) ? 'yyyy-mm-dd' : getFormatFromId(id)));
      styles.push(custom.get(id));
    },
  });
  return styles;
}
