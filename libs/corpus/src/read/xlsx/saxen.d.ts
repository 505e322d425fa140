// The package has no types of its own. These cover what xml.ts uses.
declare module 'saxen' {
  export class Parser {
    on(event: 'openTag', handler: (name: string, attributes: () => Record<string, string>) => void): void;
    on(event: 'closeTag' | 'text' | 'cdata', handler: (value: string) => void): void;
    on(event: 'error', handler: (error: Error) => void): void;
    parse(xml: string): void;
  }
}
