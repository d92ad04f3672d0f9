import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { FONTS } from './charts.js';

/** Noto Sans Bengali, under the SIL Open Font License, for machines that have no Bengali font. */
export function bengaliFont(): string {
  const file = createRequire(import.meta.url).resolve(
    '@fontsource/noto-sans-bengali/files/noto-sans-bengali-bengali-400-normal.woff2',
  );
  return `@font-face { font-family: 'Noto Sans Bengali'; src: url(data:font/woff2;base64,${readFileSync(file, 'base64')}) }`;
}

export const STYLE = `
body { margin: 0 auto; padding: 1rem 1rem 4rem; max-width: 72rem; font: 16px/1.55 ${FONTS}; color: #1c2430; background: #fff; overflow-wrap: anywhere }
h1 { margin: 1rem 0 .5rem; line-height: 1.2 }
h2 { margin: 2.5rem 0 .5rem; padding-bottom: .2rem; border-bottom: 1px solid #d5d9df }
p { max-width: 50rem; margin: .5rem 0 }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin-top: 1rem }
a { color: #1a5fb4 }
figure { margin: 1rem 0; min-width: 0 }
figcaption { font-weight: 600; margin-bottom: .3rem }
svg { max-width: 100%; height: auto }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #e6e8eb; text-align: left }
thead th { vertical-align: bottom; border-color: #8b94a1; line-height: 1.25 }
tbody th { font-weight: 400; min-width: 7rem }
@media (min-width: 60rem) { tbody th { white-space: nowrap } }
.number { text-align: right }
td { white-space: nowrap }
.beside { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 21rem), 1fr)); gap: 0 1.5rem }
.cloud { display: flex; flex-wrap: wrap; gap: 0 .7rem; align-items: baseline; justify-content: center; padding: .7rem; line-height: 1.35; background: #f5f7fa; color: #174a86 }
details { margin: .4rem 0; padding: .4rem .8rem; border: 1px solid #e6e8eb }
summary { cursor: pointer }
details figure { margin: .6rem 0 }
details figcaption { font-size: 14px }
`;
