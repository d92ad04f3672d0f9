import { readTexts } from '@covtinet/datasets';
import { readLexicon } from '@covtinet/opinion-analysis';
import { dataPath, runReference } from './references.js';

/** The share of tweets to which we and TextBlob give one class, and each one's seconds. */
export async function besideTextBlob(pattern) {
  const texts = [];
  for await (const chunk of readTexts(dataPath('english', pattern)))
    for (const text of chunk) texts.push(text);
  const peer = runReference('textblob_polarity.py', [], texts);
  const polarity = await readLexicon(peer.lexicon);
  const start = performance.now();
  const ours = texts.map(polarity);
  const seconds = (performance.now() - start) / 1000;
  const same = ours.filter((value, at) => Math.sign(value) === Math.sign(peer.polarities[at]));
  return { texts: texts.length, agreement: same.length / texts.length, seconds, peerSeconds: peer.seconds };
}
