// The patterns that `tokenize` applies, for a program in another language that must find the same words.
import { CASED, DOTTED_I, IDLE_JOINERS, SHAPING_JOINERS, STYLED } from './fold.js';
import { BENGALI_RUN, FALSE_DANDA, HAS_BENGALI, INVISIBLE, ODD_SPACE, PILED_MARKS } from './repair.js';
import { IS_BREAK, IS_LINK } from './scan.js';
import { RULES } from './spelling.js';
import { stopWordSet } from './stop-words.js';
import { editionOf, type Preset } from './tokenize.js';
import { tokenPattern } from './words.js';

type Substitution = readonly [pattern: RegExp, replacement: string];

/** Where `scanWords` cuts a text into runs: at a break, and at a link that is not between two other characters. */
function runBreak(): RegExp {
  const link = IS_LINK.source;
  const other = `(?!${HAS_BENGALI.source}|${link}|${IS_BREAK.source})[\\s\\S]`;
  return new RegExp(`${IS_BREAK.source}|${link}(?!${other})|(?<!${other})${link}`, 'u');
}

/** In the order in which `scanWords`, `repair`, `foldText` and `findWords` use them. */
export function wordRules(preset: Preset): Record<string, RegExp | readonly Substitution[]> {
  const edition = editionOf(preset);
  return {
    runBreak: runBreak(),
    clearing: [
      [INVISIBLE, ''],
      [ODD_SPACE, ' '],
      [FALSE_DANDA, '।'],
    ],
    unpiling: [[PILED_MARKS, '$1']],
    bengaliRun: BENGALI_RUN,
    bengaliLetter: HAS_BENGALI,
    spelling: RULES,
    joining: edition === 1 ? [] : [[SHAPING_JOINERS, '']],
    styled: STYLED,
    idleJoiners: [[IDLE_JOINERS, '']],
    cased: CASED,
    finishing: [
      [DOTTED_I, 'i'],
      [/’/g, "'"],
    ],
    token: tokenPattern(edition),
  };
}

/** The words that `stopWords` drops, as tokens are spelt. */
export const droppedWords = (choice: true | readonly string[], preset: Preset): string[] => [
  ...stopWordSet(choice, editionOf(preset)),
];
