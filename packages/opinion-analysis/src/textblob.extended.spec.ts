import { expect, test } from '@jest/globals';
import { besideTextBlob } from '../../../tools/jest/textblob.js';

test.each(['covid-tweets-us-2020/*March*.csv.gz', 'wnut2020/test.tsv'])(
  'polarity classes are TextBlob’s on 99% of %s',
  async (pattern) => {
    expect((await besideTextBlob(pattern)).agreement).toBeGreaterThan(0.99);
  },
);
