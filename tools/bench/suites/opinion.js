// Lexicon polarity beside TextBlob's.
import { besideTextBlob } from '../../jest/textblob.js';

export default async function opinion({ report }) {
  const { texts, agreement, seconds, peerSeconds } = await besideTextBlob('covid-tweets-us-2020/*.csv.gz');
  report({
    work: `polarity of ${texts} tweets`,
    unit: 's',
    ours: seconds,
    peer: peerSeconds,
    peerName: 'TextBlob',
  });
  report({ work: 'the same class as TextBlob', unit: '%', ours: 100 * agreement });
}
