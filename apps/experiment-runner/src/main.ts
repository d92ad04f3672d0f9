import { prestart } from '@covtinet/classify/prestart';
import { Command, CommanderError } from 'commander';
import { createRequire } from 'node:module';
import * as adapt from './commands/adapt.js';
import * as audit from './commands/audit.js';
import * as corpus from './commands/corpus.js';
import * as doctor from './commands/doctor.js';
import * as embed from './commands/embed.js';
import * as encode from './commands/encode.js';
import * as ensemble from './commands/ensemble.js';
import * as evaluate from './commands/evaluate.js';
import * as explain from './commands/explain.js';
import * as exporting from './commands/export.js';
import * as normalize from './commands/normalize.js';
import * as opinion from './commands/opinion.js';
import * as predict from './commands/predict.js';
import * as quickstart from './commands/quickstart.js';
import * as run from './commands/run.js';
import * as serve from './commands/serve.js';
import * as shrink from './commands/shrink.js';
import * as suggest from './commands/suggest.js';
import * as train from './commands/train.js';
import * as vectors from './commands/vectors.js';
import { exitCodeOf } from './failure.js';
import { completeFlags, flagNamer } from './flags.js';
import { display, explainStdoutError } from './terminal.js';

const { version, description } = createRequire(import.meta.url)('../package.json');
const program = new Command('covtinet').description(description).version(version).exitOverride();
for (const command of [
  quickstart,
  train,
  evaluate,
  predict,
  explain,
  audit,
  suggest,
  encode,
  ensemble,
  shrink,
  exporting,
  serve,
  adapt,
  normalize,
  embed,
  vectors,
  corpus,
  opinion,
  run,
  doctor,
])
  command.register(program);

process.stdout.on('error', async (error: NodeJS.ErrnoException) => {
  // A reader that has had enough, such as `head`, is no failure.
  if (error.code === 'EPIPE') process.exit(0);
  process.exit(await exitCodeOf(await explainStdoutError(error)));
});
// A job is worth more than its progress lines.
process.stderr.on('error', () => undefined);

program.hook('preAction', (_, command) => void (display.reword = flagNamer(command)));

// These commands need a model's thread, which can load while they do.
if (['train', 'evaluate', 'predict', 'explain', 'audit', 'suggest', 'opinion'].includes(process.argv[2]))
  prestart();

completeFlags(process.argv.slice(2))
  .then(() => program.parseAsync())
  .catch(async (error: unknown) => {
    // Commander has already printed its message.
    process.exitCode = error instanceof CommanderError ? error.exitCode && 2 : await exitCodeOf(error);
  })
  .finally(() => display.clear());
