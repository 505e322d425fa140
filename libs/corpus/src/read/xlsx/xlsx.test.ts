import { expect, it } from 'vitest';
import { textRow, workbookParts, zipParts } from '../../../../../bench/fuzz/samples.js';
import { file, texts } from '../../../../../test/support/input-files.js';
import { listSheets } from '../table.js';

const workbook = (...sheets) => zipParts(workbookParts(...sheets));
const sheet = (name, text, isHidden = false) => ({ name, isHidden, rows: textRow('id', 'text') + textRow('1', text) });

it('passes over a hidden sheet and one of look-ups, and reads any sheet by name', async () => {
  const books = { name: 'Books', rows: textRow('id', 'reference') + textRow('1', 'c') };
  const bytes = workbook(sheet('Old', 'a', true), books, sheet('New', 'b'));
  expect(await texts('a.xlsx', bytes)).toEqual(['b']);
  expect(await texts('a.xlsx', bytes, { sheet: 'old' })).toEqual(['a']);
  expect(await listSheets(file('a.xlsx', bytes))).toEqual(['Books', 'New']);
  await expect(texts('a.xlsx', bytes, { sheet: 'Notes' })).rejects.toThrow(/no sheet "Notes".*"New"/);
  await expect(texts('a.csv', 'text\na\n', { sheet: 'New' })).rejects.toThrow(/has no sheets/);
});

it.each([
  ['an error', '<c t="e"><f>-a-na</f><v>#NAME?</v></c>', /cell A2: #NAME\?/],
  ['a formula that was never calculated', '<c><f>B2</f></c>', /cell A2: =B2/],
  ['a cell in the last corner', '<c r="XFD1048576"><v>1</v></c>', /XFD.*over 2000 columns/],
])('refuses %s', async (_, cell, message) => {
  await expect(texts('a.xlsx', workbook({ name: 'S', rows: `${textRow('text')}<row>${cell}</row>` }))).rejects.toThrow(
    message,
  );
});
