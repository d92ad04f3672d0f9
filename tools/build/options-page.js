import { describeOptions } from '@covtinet/classifiers-core/reference';

const INTRODUCTION = `# Training options

<!-- "npm run schema" writes this page from the kinds' schemas. -->

These are the options of \`train\`, by the [models](models.md) that take them. A program or a [study](studies.md) writes
their names in camel case: \`--max-length\` is \`maxLength\`. A model refuses an option that it does not take, and one
that would do nothing beside the others. [Training](training.md) covers \`--model\`, \`--valid\` and the test flags, and
[Your data](data.md) those that choose columns.
`;

const row = (...cells) => `| ${cells.map((cell) => cell.replace(/[|<]/g, '\\$&')).join(' | ')} |`;

function usageOf({ name, flag, form, placeholder, canBeOff, libraryOnly }) {
  if (libraryOnly) return `\`${name}\` (no flag)`;
  if (form !== 'switch') return `\`${flag} ${placeholder.toUpperCase()}\``;
  return canBeOff ? `\`${flag}\`, \`${flag.replace('--', '--no-')}\`` : `\`${flag}\``;
}

/** The text of docs/options.md. */
export function optionsPage(kinds) {
  const rows = describeOptions(kinds).map((facts) =>
    row(usageOf(facts), facts.defaults, facts.meaning, facts.takers),
  );
  return [INTRODUCTION, row('flag', 'default', 'meaning', 'taken by'), '|---|---|---|---|', ...rows, ''].join(
    '\n',
  );
}
