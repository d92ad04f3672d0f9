import type { Preset } from '@covtinet/bengali-normalizer';
import { droppedWords, wordRules } from '@covtinet/bengali-normalizer/rules';
import type { Exported } from '@covtinet/classifiers-core';
import { tweetRules } from '@covtinet/tweet-normalizer/rules';
import { pythonPattern, pythonReplacement } from './python-pattern.js';

/** The preset that finds a tweet's words, once it has been cleaned. */
const AFTER_CLEANING: Record<string, Preset> = {
  tweet: 'standard',
  'tweet-v1': 'standard-v1',
  'tweet-strict': 'standard-v1',
};
/** Under these, a tokenizer gets a text that has not been cut into words. */
const UNSPLIT = ['none', 'tweet', 'tweet-v1'];

const wordPreset = (preset: string): Preset => AFTER_CLEANING[preset] ?? preset;

function forPython(_key: string, value: unknown): unknown {
  if (value instanceof RegExp) return pythonPattern(value);
  if (value instanceof Map) return Object.fromEntries(value);
  return Array.isArray(value) && value[0] instanceof RegExp ? [value[0], pythonReplacement(value[1])] : value;
}

/** Whether a scorer's tokens depend on how a script without spaces is cut into words. */
export function splitsIntoWords({ scorer, reading, features }: Exported['python']): boolean {
  const hasTokenizer = scorer === 'transformer' || scorer === 'encoder';
  const splitting = [features, hasTokenizer && UNSPLIT.includes(reading!.normalize) ? undefined : reading];
  return splitting.some((one) => one && one.normalize !== 'none' && one.normalize !== 'bclean');
}

/** The file from which Python prepares texts for a scorer, if it reads any itself. */
export function textRules({ reading, features, lexicon }: Exported['python']): Record<string, string> {
  const readings = [reading, features].filter((one) => one !== undefined);
  if (readings.length === 0) return {};
  const presets = readings.map(({ normalize }) => normalize);
  const rules = {
    space: /\s+/,
    presets: Object.fromEntries(presets.map((preset) => [preset, wordRules(wordPreset(preset))])),
    stopWords: readings.flatMap(({ normalize, stopWords }) =>
      stopWords ? droppedWords(stopWords, wordPreset(normalize)) : [],
    ),
    tweets: lexicon || presets.some((preset) => preset in AFTER_CLEANING) ? tweetRules() : undefined,
  };
  return { 'text-rules.json': JSON.stringify(rules, forPython) };
}
