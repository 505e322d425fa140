// The page is type-checked apart, and finds the declarations only by this line.
// oxlint-disable-next-line typescript/triple-slash-reference
/// <reference path="saxen.d.ts" />
import { Parser } from 'saxen';

/** Gives an element's attribute by its name without a prefix. */
export type Attributes = (name: string) => string | undefined;

export interface XmlHandlers {
  open?(name: string, attribute: Attributes): void;
  /** `text` is what stood since the last tag. */
  close?(name: string, text: string): void;
}

const entities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** saxen's own decoder cuts a character reference to 16 bits, which would lose cuneiform signs. */
function decode(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);|\r\n?/g, (_, name?: string) => {
    if (name === undefined) return '\n';
    return entities[name] ?? String.fromCodePoint(Number(name.replace('#', '0')));
  });
}

const unprefixed = (name: string) => name.slice(name.indexOf(':') + 1);

/** Calls the handlers for each element, in order. Programs choose their own prefixes, so names come without them. */
export function walkXml(xml: string, handlers: XmlHandlers): void {
  const parser = new Parser();
  let text = '';
  parser.on('openTag', (name, attributes) => {
    text = '';
    handlers.open?.(unprefixed(name), (wanted) => {
      const all = attributes();
      for (const key in all) if (unprefixed(key) === wanted) return decode(all[key]);
      return undefined;
    });
  });
  parser.on('text', (value) => (text += decode(value)));
  parser.on('cdata', (value) => (text += value));
  parser.on('closeTag', (name) => handlers.close?.(unprefixed(name), text));
  parser.on('error', (error) => {
    throw error;
  });
  parser.parse(xml);
}

/** Gathers a string from its runs of differently styled text, without the reading aids of Japanese (`rPh`). */
export class RichText {
  private text = '';
  private isReadingAid = false;

  open(name: string): void {
    if (name === 'rPh') this.isReadingAid = true;
  }

  close(name: string, text: string): void {
    if (name === 'rPh') this.isReadingAid = false;
    else if (name === 't' && !this.isReadingAid) this.text += text;
  }

  take(): string {
    const { text } = this;
    this.text = '';
    return unescapeControls(text);
  }
}

/** XML cannot hold control characters, so a workbook spells them `_x000B_`. */
export const unescapeControls = (text: string): string =>
  text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
