import { text, type Block } from './document.js';

/** As one word of a POSIX shell, and never an option. */
function shellWord(path: string): string {
  const word = path.startsWith('-') ? `./${path}` : path;
  return /^[\p{L}\p{M}\d_./:@+-]+$/u.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Where a model is, and how to use it. */
export function describeUse(source: string, multiLabel: boolean): Block[] {
  return [
    text(`The model is in ${source}. To label new texts, from a terminal or from a program:`),
    { type: 'code', text: `npx covtinet predict ${shellWord(source)} new.csv --out predictions.csv` },
    {
      type: 'code',
      text: `import { load } from '@covtinet/classify';
const model = await load(${JSON.stringify(source)});
const [{ ${multiLabel ? 'labels' : 'label'}, scores }] = await model.predict(["a new text"]);`,
    },
  ];
}
