import { countBreaks } from '@covtinet/text-files';
import Papa from 'papaparse';
import type { RawRow } from './format.js';
import { GUARD, unguard } from './formula-guard.js';

export interface Dialect {
  separator: string;
  /** Whether `"` wraps a field, or is only text. */
  quoted: boolean;
}

/** Parses blocks of whole lines, holding back a row whose quotes are still open. */
export class DelimitedParser {
  /** The line on which the next row starts. */
  line = 1;
  /** The text of an unfinished row. */
  rest = '';
  /** The next row has a quote inside a quoted field that is not doubled. Nothing more is parsed. */
  malformed = false;

  parse(block: string, { separator, quoted }: Dialect): RawRow[] {
    const text = this.rest + block;
    const rows: RawRow[] = [];
    const hasGuards = text.includes(GUARD);
    let start = 0;
    const parser = new Papa.Parser({
      delimiter: separator,
      // LF with the CR taken off by hand, so that a file may mix the two line ends.
      newline: '\n',
      fastMode: quoted ? undefined : true,
      step: ({ data, errors, meta: { cursor } }: Papa.ParseStepResult<unknown>) => {
        if ((this.malformed = errors.length > 0)) return parser.abort();
        const parsed = (data as string[][])[0];
        // A list that grew by pushing has room for 17 cells, and a copy has none to spare.
        const cells = hasGuards ? parsed.map(unguard) : parsed.slice();
        const last = cells[cells.length - 1];
        if (text[cursor - 2] === '\r' && text.endsWith(last, cursor - 1)) {
          cells[cells.length - 1] = last.slice(0, -1);
        }
        rows.push({ line: this.line, cells });
        this.line += countBreaks(text, start, cursor);
        start = cursor;
      },
    });
    const { errors } = parser.parse(text, 0, true) as Papa.ParseResult<unknown>;
    this.malformed ||= errors.length > 0;
    this.rest = text.slice(start);
    return rows;
  }
}
