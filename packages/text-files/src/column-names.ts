/** A name, or a number that counts from 1. A string of digits is a number unless something has that name. */
export type Choice = string | number;

/** The columns that the user asked for. */
export interface AskedColumns {
  textColumn?: Choice | readonly Choice[];
  labelColumn?: Choice | readonly Choice[];
}

/** The place of `wanted` among `names`, or -1. An exact name comes before one in another letter case. */
export function placeOf(wanted: Choice, names: readonly string[]): number {
  const loose = (name: string): string => name.trim().toLowerCase().normalize('NFC');
  if (typeof wanted === 'string') {
    const exact = names.indexOf(wanted);
    const place = exact >= 0 ? exact : names.map(loose).indexOf(loose(wanted));
    if (place >= 0 || !/^\d+$/.test(wanted)) return place;
  }
  return Number(wanted) <= names.length ? Number(wanted) - 1 : -1;
}

const names = (list: string): Set<string> => new Set(list.normalize('NFC').split(' '));

/** For each role, the names that people give it, from the surest to the least sure. */
const NAMES = {
  text: [
    names('text texts'),
    names(
      'tweet tweets sentence sentences content body comment comments review reviews message document ' +
        'abstract article post selftext utterance cleaned লেখা বাক্য মন্তব্য টেক্সট',
    ),
    names('title headline question description summary news input data শিরোনাম খবর সংবাদ'),
  ],
  label: [
    names('label'),
    names(
      'labels class classes category categories sentiment emotion polarity target topic intent stance cats ' +
        'লেবেল শ্রেণি শ্রেণী বিভাগ',
    ),
    names('tag tags type rating y'),
  ],
  id: [names('id'), names('pmid uid uuid guid idx index')],
};

export type Role = keyof typeof NAMES;

/** `OriginalTweet` and `tweet_text` are two words each. */
function wordsOf(name: string): string[] {
  const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase();
  return spaced.normalize('NFC').match(/[\p{L}\p{M}\d]+/gu) ?? [];
}

const NOT_OWN_ID = /user|author|label|class|categ|parent|reply|topic/i;

/**
 * How surely a name marks a role: 0 is surest, and Infinity means not at all. A compound counts by its last
 * word (`tweet_text`, but not `tweet_id`), as one of the second rank.
 */
export function rankOf(name: string, role: Role): number {
  const words = wordsOf(name);
  if (words.length > 1 && role === 'label' && /^(name|text)$/.test(words.at(-1)!)) words.pop();
  else if (words.length > 1 && role === 'text' && rankOf(name, 'label') < Infinity) return Infinity;
  const rank = NAMES[role].findIndex((known) => known.has(words.at(-1)!));
  if (rank < 0 || words.length > 3 || (role === 'id' && NOT_OWN_ID.test(name))) return Infinity;
  return wordsOf(name).length > 1 ? Math.max(rank, 1) : rank;
}

const TITLES = names('title headline heading শিরোনাম');

/** `title` and `review_title` head a text, but `job_title` does not. */
export function namesTitle(name: string): boolean {
  const words = wordsOf(name);
  return TITLES.has(words.at(-1)!) && words.slice(0, -1).every((word) => rankOf(word, 'text') < Infinity);
}

/** A `subject` heads a letter. Beside any other text it is as often a class. */
export function namesTitleOf(name: string, body: string): boolean {
  const isSubject = wordsOf(name).at(-1) === 'subject' && /^(body|message)$/.test(wordsOf(body).at(-1)!);
  return isSubject || namesTitle(name);
}

/** What annotation tools and data sets note of a row besides its class. */
const BOOKKEEPING =
  /^_|^(annotator|annotation_id|completed_by|updated_by|project|lead_time|split|fold|options|config|meta)$/i;

export const namesBookkeeping = (name: string): boolean => BOOKKEEPING.test(name);

const PAIRS = [
  ['premise', 'hypothesis'],
  ['text', 'text pair'],
  ['question', 'sentence'],
  ['question', 'passage'],
  ...['sentence', 'question', 'text'].flatMap((stem) => [
    [`${stem} 1`, `${stem} 2`],
    [`${stem} a`, `${stem} b`],
  ]),
];

/** The two columns of a task that is about how two texts relate, if there are such. */
export function findPair(columns: readonly string[]): string[] | undefined {
  const spelt = columns.map((name) => wordsOf(name.replace(/\d/, ' $&')).join(' '));
  return PAIRS.find((pair) => pair.every((name) => spelt.includes(name)))?.map(
    (name) => columns[spelt.indexOf(name)],
  );
}

export function isKnownName(name: string): boolean {
  return (['text', 'label', 'id'] as const).some((role) => rankOf(name, role) < Infinity);
}

/** Whether a cell can hardly be anything but a column's name: `tweet_text` is, and `Nice tweet` is not. */
export function namesColumn(cell: string, { textColumn, labelColumn }: AskedColumns): boolean {
  const name = cell.trim();
  if (name === '' || name.length > 100) return false;
  const asked = [textColumn, labelColumn].flat().filter((choice) => typeof choice === 'string');
  if (asked.some((choice) => !/^\d+$/.test(choice) && placeOf(choice, [name]) === 0)) return true;
  return /^[\p{L}\p{M}\d_]+$/u.test(name) && isKnownName(name);
}

export const namesLabel = (name: string): boolean => rankOf(name, 'label') < Infinity;
