import type { Command } from 'commander';
import { whenChosen } from './flags.js';

/** Gives a command the flags of every kind of model, and lists the kinds in its help. */
export function addModelFlags(command: Command): void {
  whenChosen(command, async () => {
    const [{ KINDS }, { addSchemaFlags }] = await Promise.all([
      import('@covtinet/classify/catalog'),
      import('./schema-flags.js'),
    ]);
    addSchemaFlags(command, KINDS);
    command.addHelpText(
      'after',
      `\nModels:\n${KINDS.map(({ name, about }) => `  ${name.padEnd(23)}${about}`).join('\n')}`,
    );
  });
}
