import { expect, test } from '@jest/globals';
import { table } from './document.js';
import { toLatex } from './latex.js';
import { toMarkdown } from './table-formats.js';

const hostile = table(
  { title: 'T' },
  ['name', 'F1 %'],
  [
    ['a|b\n<i>*c*', '1.5'],
    ['[x] \\input{y} & $_', 20],
  ],
);

test('in Markdown, a cell stays one cell of plain text', () => {
  expect(toMarkdown(hostile).split('\n')).toEqual([
    '| name | F1 % |',
    '| --- | --: |',
    String.raw`| a\|b \<i\>\*c\* | 1.5 |`,
    String.raw`| \[x\] \\input{y} \& \$\_ | 20 |`,
    '',
  ]);
});

test('in LaTeX, Bengali is marked for its font', () => {
  expect(toLatex(table({ title: 'T' }, ['label'], [['in র\u200d্যাব খবর। 1']]))).toContain(
    'in \\textbengali{র\u200d্যাব খবর।} 1',
  );
});

test('in LaTeX, no cell is a command', () => {
  const latex = toLatex(hostile);
  expect(latex).toContain(String.raw`\begin{tabular}{lr}`);
  expect(latex).toContain(String.raw`{}name & F1 \% \\`);
  expect(latex).toContain(String.raw`{}[x] \textbackslash{}input\{y\} \& \$\_ & 20 \\`);
});
