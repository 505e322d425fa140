import type { z } from 'zod';
import { catalogueOf } from './catalogue.js';
import type { assembledWindowSchema, Catalogue } from './schemas.js';
import { Slot } from '#jobs';

type AssembledWindow = z.output<typeof assembledWindowSchema>;

const newline = 0x0a;

/** A window's JSON with each row on a line of its own, so that a few rows can be had without parsing thousands. */
export class RowsSlot extends Slot<AssembledWindow> {
  /** The rows at the given places, which must ascend, in the object's `bytes`. */
  pick(bytes: Buffer, places: number[]): AssembledWindow['rows'] {
    let start = bytes.indexOf(newline) + 1;
    const head = bytes.toString('utf8', 0, start);
    let line = 0;
    const rows = places.map((place) => {
      for (; line < place; line++) start = bytes.indexOf(newline, start) + 1;
      return bytes.toString('utf8', start, bytes.indexOf(newline, start)).replace(/,$/, '');
    });
    return this.parse(`${head}${rows.join(',')}]}`).rows;
  }

  /** The window's catalogue, made afresh from its rows. */
  async catalogue(): Promise<Catalogue> {
    return catalogueOf((await this.read()).rows);
  }

  protected override encode({ rows, ...rest }: AssembledWindow): string {
    const head = super.encode({ ...rest, rows: [] }).slice(0, -']}'.length);
    return `${head}\n${rows.map((row) => JSON.stringify(row)).join(',\n')}\n]}`;
  }
}
