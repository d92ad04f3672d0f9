import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { COLOURS, FONTS } from './theme.js';

/**
 * Noto Sans Bengali, under the SIL Open Font License, for machines that have no Bengali font. It comes first, since
 * Chromium may draw the first Bengali word as boxes while it loads a fallback.
 */
export function bengaliFont(): string {
  const file = createRequire(import.meta.url).resolve(
    '@fontsource/noto-sans-bengali/files/noto-sans-bengali-bengali-400-normal.woff2',
  );
  return `@font-face { font-family: 'Noto Sans Bengali'; unicode-range: U+964-965, U+980-9FE, U+200C-200D; src: url(data:font/woff2;base64,${readFileSync(file, 'base64')}) }
body { font-family: 'Noto Sans Bengali', ${FONTS} }`;
}

/** A chart is drawn once, in the light colours, and the page's rules put the theme's in their place. */
const THEME = Object.entries(COLOURS).map(
  ([name, [light, dark]]) =>
    `:root { --${name}: light-dark(${light}, ${dark}) } [fill="${light}"] { fill: var(--${name}) } [stroke="${light}"] { stroke: var(--${name}) }`,
);

export const STYLE = `
:root { color-scheme: light dark }
${THEME.join('\n')}
body { margin: 0 auto; padding: 1rem 1rem 4rem; max-width: 72rem; font: 16px/1.55 ${FONTS}; color: var(--ink); background: var(--paper); overflow-wrap: anywhere }
h1 { margin: 1rem 0 .5rem; line-height: 1.2 }
h2 { margin: 2.2rem 0 .5rem; padding-bottom: .2rem; border-bottom: 1px solid var(--rule) }
p, pre, figcaption { max-width: 54rem }
p { margin: .5rem 0 }
.result { font-size: 18px }
pre { margin: .6rem 0; padding: .6rem .8rem; box-sizing: border-box; white-space: pre-wrap; font-size: 13px; background: var(--panel) }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin-top: 1rem }
a { color: var(--link) }
figure { margin: 1.2rem 0; min-width: 0 }
figcaption { margin-bottom: .4rem }
figcaption span { display: block; font-size: 14px; line-height: 1.4; color: var(--soft) }
figure > svg { max-width: 100%; height: auto }
.scroll { overflow: auto; width: fit-content; max-width: 100% }
.long { max-height: 34rem }
.hint { display: none; font-size: 14px; color: var(--soft) }
.always { display: block }
table { border-spacing: 0; font-size: 14px; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--rule); text-align: left }
th { background: var(--paper) }
thead th { position: sticky; top: 0; z-index: 1; vertical-align: bottom; border-color: var(--soft); line-height: 1.25 }
th:first-child { position: sticky; left: 0; padding-left: 0 }
thead th:first-child { z-index: 2 }
tbody th { font-weight: 400 }
td div, tbody th div { max-width: min(26rem, 40vw); overflow-wrap: break-word }
td .lengthy { min-width: 13rem; max-width: 26rem }
.number { text-align: right }
td.number, .brief { white-space: nowrap }
.beside { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 21rem), 1fr)); gap: 0 2rem }
.beside > figure { display: grid; grid-row: span 2; grid-template: subgrid / minmax(0, 1fr); margin: .6rem 0 }
.beside:has(table) { display: flex; flex-wrap: wrap }
.beside:has(table) > figure { display: block; min-width: min(100%, 21rem); max-width: 100% }
.beside:has(table) figcaption { contain: inline-size }
.cloud { display: flex; flex-wrap: wrap; gap: 0 .7rem; align-items: baseline; place-content: center; padding: .7rem; line-height: 1.35; background: var(--panel); color: var(--link) }
details { margin: .4rem 0; padding: .4rem 0; border-top: 1px solid var(--rule) }
summary { cursor: pointer }
details figure { margin: .6rem 0 }
details figcaption { font-size: 14px }
@media (min-width: 60rem) { tbody th div { width: max-content; max-width: 24rem } tbody th .lengthy { width: auto; min-width: 14rem } }
@media (max-width: 48rem) { .hint { display: block } th, td { padding-inline: .35rem } }
@media print { :root { color-scheme: light } .long { max-height: none } .scroll svg { max-width: 100%; height: auto } .hint { display: none } }
`;
