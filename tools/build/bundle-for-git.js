// The root's `prepare`. From a git URL, npm clones into its cache, runs this, and installs the root package alone.
// So there, and only there, the workspace packages are built and put where the command line finds them.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_cache: cache, npm_execpath: npm } = process.env;
const bundle = join('apps', 'node_modules', '@covtinet');
const isInCache = cache && existsSync(cache) && realpathSync('.').startsWith(realpathSync(cache));

if (isInCache && !existsSync(bundle)) {
  execFileSync(process.execPath, [npm, 'run', 'build'], { stdio: 'inherit' });
  for (const name of readdirSync('packages'))
    for (const part of [
      'package.json',
      ...JSON.parse(readFileSync(join('packages', name, 'package.json'))).files,
    ])
      if (existsSync(join('packages', name, part)))
        cpSync(join('packages', name, part), join(bundle, name, part), { recursive: true });
}
