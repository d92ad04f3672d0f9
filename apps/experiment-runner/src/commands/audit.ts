import type { AuditFilesOptions } from '@covtinet/insight';
import type { Command } from 'commander';
import { addFlags, number } from '../flags.js';
import { addModelFlags } from '../model-flags.js';
import { addSheetFlags } from '../sheet-flags.js';
import { control, display, print } from '../terminal.js';

/** A screenful. */
const SHOWN = 20;

export function register(program: Command): void {
  const command = program
    .command('audit')
    .description('list the rows whose label is probably wrong, the most suspect first')
    .argument('<data...>', 'CSV, TSV, xlsx, Parquet or JSON Lines files, or globs')
    .option(
      '--count <n>',
      `the most rows to list (default: all that are doubted, of which ${SHOWN} are shown)`,
      number,
    )
    .option('--model <name>', 'what judges the labels: one of the models below (default: the first)')
    .option('--folds <k>', 'folds of the cross-validation (default: 5)', number);
  addSheetFlags(command).option(
    '--rest <file>',
    'write the texts that are not listed, to train on beside the merged sheets',
  );
  addFlags(command, 'columns', 'json').action(
    async (data: string[], { json, ...options }: AuditFilesOptions & { json?: boolean }) => {
      const [{ auditFiles }, { describeAudit }] = await Promise.all([
        import('@covtinet/insight'),
        import('../describe-audit.js'),
      ]);
      const found = await auditFiles(data, { ...options, ...control() });
      if (!json) await print(describeAudit(found, options.count ?? SHOWN));
      else for (const suspect of found.suspects) await print(JSON.stringify(suspect));
      if (found.sheets.length > 0) display.line(`Wrote ${found.sheets.join(', ')}`);
    },
  );
  addModelFlags(command);
}
