import { studyJsonSchema } from '@covtinet/experiments';
import { writeFileSync } from 'node:fs';

writeFileSync(
  new URL('../../studies/study.schema.json', import.meta.url),
  `${JSON.stringify(await studyJsonSchema(), null, 2)}\n`,
);
