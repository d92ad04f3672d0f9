// Writes the files that come from the kinds' schemas.
import { KINDS } from '@covtinet/classify/catalog';
import { studyJsonSchema } from '@covtinet/experiments';
import { writeFileSync } from 'node:fs';
import { optionsPage } from './options-page.js';

writeFileSync(
  new URL('../../studies/study.schema.json', import.meta.url),
  `${JSON.stringify(await studyJsonSchema(), null, 2)}\n`,
);
writeFileSync(new URL('../../docs/options.md', import.meta.url), optionsPage(KINDS));
