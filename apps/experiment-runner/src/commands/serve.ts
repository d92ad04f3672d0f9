import type { LoadOptions } from '@covtinet/classify';
import type { ServeOptions } from '@covtinet/serve';
import type { Command } from 'commander';
import { addFlags, number, repeated } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

type Flags = LoadOptions & ServeOptions & { json?: boolean };

export function register(program: Command): void {
  const command = program
    .command('serve')
    .description('answer HTTP requests with a model, until Ctrl-C or SIGTERM')
    .argument('<model>', 'a model folder or bundle, or hf: and a fine-tuned classifier')
    .option('--port <n>', 'the port; 0 takes any free one (default: 8000)', number)
    .option('--host <address>', 'where to listen; 0.0.0.0 lets other machines in (default: 127.0.0.1)')
    .option('--allow-host <name>', 'a host name to answer under, as behind a proxy; repeatable', repeated)
    .option('--max-body <size>', 'the largest request (default: 1MB)')
    .option('--max-texts <n>', 'the most texts in a request (default: 1000)', number)
    .option('--max-queue <n>', 'the most requests at once; further ones get 503 (default: 256)', number);
  addFlags(command, 'threads', 'engine', 'int8', 'json').action(
    async (source: string, { backend, device, threads, int8, json, ...flags }: Flags) => {
      const [{ load }, { serve }] = await Promise.all([
        import('@covtinet/classify'),
        import('@covtinet/serve'),
      ]);
      await using model = await load(source, { backend, device, threads, int8, ...control() });
      const { url, closed } = await serve(model, { ...flags, ...control() });
      await (json
        ? printJson({ url })
        : print(`Serving at ${url}. Open it to try a text, or POST to /predict.`));
      await closed;
    },
  );
}
