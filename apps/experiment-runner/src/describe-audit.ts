import { counted } from '@covtinet/core';
import type { Audit, SuspectRow } from '@covtinet/insight';
import { percent, plain } from './terminal.js';

const SHOWN_CHARACTERS = 200;

function describeSuspect({ file, line, text, label, suggested, suspicion, repeats }: SuspectRow): string {
  const name = (labels: string): string => labels || '(none)';
  const change = label === suggested ? name(label) : `${name(label)} → ${name(suggested)}`;
  const copies = Object.entries(repeats ?? {}).map(([labels, count]) => `${count} ${name(labels)}`);
  const conflict = repeats ? `  (repeated: ${copies.join(', ')})` : '';
  const start = text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : text;
  return `${plain(`${file}:${line}  ${percent(suspicion)}  ${change}${conflict}`)}\n  ${plain(start)}`;
}

/** The first `most` suspects, and the counts. */
export function describeAudit(
  { suspects, examples, doubted, conflicting, models }: Audit<SuspectRow>,
  most: number,
): string {
  const shown = suspects.slice(0, most);
  return [
    ...shown.map(describeSuspect),
    ...(shown.length > 0 ? [''] : []),
    `Doubted ${doubted} of ${counted(examples, 'row')}, by ${models.join(' + ')}.` +
      (conflicting > 0 ? ` ${conflicting} of them repeat a text with another label.` : '') +
      (shown.length < doubted ? ` These are the first ${shown.length}; --count lists more.` : ''),
  ].join('\n');
}
