import { scriptShares, withoutHandles } from '../tokenizer/scripts.js';

/** An encoder, with what it costs. A token takes about 24 · layers · width² operations. */
export interface EncoderChoice {
  /** For people. */
  name: string;
  /** Pinned to a commit, so that one seed gives one model. */
  reference: string;
  layers: number;
  width: number;
  /** About what a first run fetches, for data in one script other than Latin if the encoder is multilingual. */
  downloadBytes: number;
}

/** From the best to the cheapest. */
const ENCODERS: Record<'english' | 'other', EncoderChoice[]> = {
  english: [
    {
      name: 'all-mpnet-base-v2',
      reference: 'hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130',
      layers: 12,
      width: 768,
      downloadBytes: 439e6,
    },
    {
      name: 'all-MiniLM-L6-v2',
      reference: 'hf:sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41',
      layers: 6,
      width: 384,
      downloadBytes: 91e6,
    },
  ],
  other: [
    {
      name: 'LaBSE',
      reference: 'hf:sentence-transformers/LaBSE@836121a0533e5664b21c7aacc5d22951f2b8b25b',
      layers: 12,
      width: 768,
      downloadBytes: 465e6,
    },
    {
      name: 'granite-embedding-107m-multilingual',
      reference:
        'hf:ibm-granite/granite-embedding-107m-multilingual@d6cffd338414d6a1c1f5decfad5fec62eebc90d5',
      layers: 6,
      width: 384,
      downloadBytes: 100e6,
    },
  ],
};

/** Sentence vectors are compared across files and runs, so their encoder does not depend on the texts. */
export const SENTENCE_ENCODER = ENCODERS.other[0].reference;

const SAMPLED_TEXTS = 400;
const SAMPLED_CHARACTERS = 300;
/** An English encoder reads next to nothing of other scripts. */
const MIN_LATIN_SHARE = 0.95;
/** The detector takes some short English texts for another language. */
const MIN_ENGLISH_SHARE = 0.8;

/** The encoders that suit the language of `texts`, from the best to the cheapest. */
export async function chooseEncoders(texts: readonly string[]): Promise<EncoderChoice[]> {
  const count = Math.min(texts.length, SAMPLED_TEXTS);
  const sample = Array.from({ length: count }, (_, index) =>
    withoutHandles(texts[Math.floor((index * texts.length) / count)].slice(0, SAMPLED_CHARACTERS)),
  );
  return ENCODERS[(await isEnglish(sample)) ? 'english' : 'other'];
}

async function isEnglish(texts: string[]): Promise<boolean> {
  if ((scriptShares(texts).get('Latin') ?? 0) < MIN_LATIN_SHARE) return false;
  const { eld } = await import('eld/extrasmall');
  // A longer text counts for more, since its language is surer.
  let english = 0;
  let all = 0;
  for (const text of texts) {
    all += text.length;
    if (eld.detect(text).language === 'en') english += text.length;
  }
  return english >= MIN_ENGLISH_SHARE * all;
}
