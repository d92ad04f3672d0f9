// What fits in a time budget, by estimate and never by the clock, so that one seed gives one model.
import { InputError } from '@covtinet/core';
import type { EncoderChoice } from '@covtinet/transformer-finetune';
import { UNTUNED_SHARE } from './match-tuned.js';

/** Up to this many texts the head is exact. Past it, `LANDMARKS` of them stand for the rest. */
export const MOST_EXACT = 8000;
export const LANDMARKS = 3072;

/**
 * Operations a second on one core: in 8 bits, in training, and in the head. They are about three quarters of a recent
 * server's, and what one of 2017 reaches.
 */
const RATES = {
  recent: { encoding: 2.7e11, tuning: 7e10, head: 6e10 },
  withoutVnni: { encoding: 5e10, tuning: 3.3e10, head: 3e10 },
};
const ratesOf = ({ lacksVnni }: Workload): typeof RATES.recent => RATES[lacksVnni ? 'withoutVnni' : 'recent'];
/** What a token costs beside its products, in operations, for each layer and dimension. */
const TOKEN_OVERHEAD = { encoding: 9000, tuning: 4500 };
/** Seconds for a word: to count its n-grams, and for four SVMs of 16 labels. */
const NGRAM_SECONDS = { counting: 2e-6, fitting: 1.2e-5 };
/** Loading and packing, in seconds for a million weights. */
const LOADING_SECONDS = 0.05;

/** The better encoder is worth reading this share of the texts, and no encoder is worth reading fewer than these. */
const LEAST_SHARE = 0.4;
const LEAST_TEXTS = 200;
/** A tuning adds a point or two, which is worth this many operations: about a minute's. Fewer passes are not worth it. */
const TUNING = { operations: 6e12, leastEpochs: 3, mostEpochs: 4 };

/**
 * With more texts, only the top quarter of the layers is tuned, on a share of the states that the others give. That needs
 * enough texts to pay, and memory for the states.
 */
const UPPER_TUNING = { leastTexts: 2500, mostEpochs: 3, mostBytes: 1.5e9, frozenShare: 0.75 };
export const TOKEN_SHARE = 0.5;

type Shape = Pick<EncoderChoice, 'layers' | 'width'> & { canFreeze?: boolean };

export interface Workload {
  texts: number;
  /** The means of a text. */
  tokens: number;
  words: number;
  classes: number;
  threads: number;
  lacksVnni?: boolean;
  seconds: number;
}

export interface Plan {
  /** How many of the texts the encoder reads. */
  encoded: number;
  tuningEpochs: number;
  /** How many lower layers the tuning leaves alone. */
  freeze: number;
  seconds: number;
}

/** What a pass over one text takes. */
const operationsOf = (
  { layers, width }: Shape,
  { tokens }: Workload,
  work: keyof typeof TOKEN_OVERHEAD,
): number => tokens * layers * width * (24 * width + TOKEN_OVERHEAD[work]);

/** Threads share one small batch, so each further one adds less. */
const coresOf = ({ threads }: Workload): number => threads ** 0.65;

/** The tuning that fits beside an exact head, which takes `reading` seconds for the encoder and `solving` for the rest. */
function planTuning(
  shape: Shape,
  job: Workload,
  reading: number,
  solving: number,
  given?: number,
): Omit<Plan, 'encoded'> {
  const operations = 3 * job.texts * operationsOf(shape, job, 'tuning');
  const epoch = ((1 - UNTUNED_SHARE) * operations) / ratesOf(job).tuning / coresOf(job);
  const whole = 2 * (reading + solving);
  const affordable = Math.floor(
    Math.min(TUNING.mostEpochs, TUNING.operations / operations, (job.seconds - whole) / epoch),
  );
  const epochs = given ?? (affordable >= TUNING.leastEpochs ? affordable : 0);
  if (epochs > 0) return { tuningEpochs: epochs, freeze: 0, seconds: whole + epochs * epoch };

  const freeze = Math.floor(UPPER_TUNING.frozenShare * shape.layers);
  const upper = 1 - freeze / shape.layers;
  const upperEpoch = upper * TOKEN_SHARE * epoch;
  const rest = (1 + upper) * reading + 2 * solving;
  const upperEpochs = Math.floor(Math.min(UPPER_TUNING.mostEpochs, (job.seconds - rest) / upperEpoch));
  const pays = given === undefined && shape.canFreeze && job.texts >= UPPER_TUNING.leastTexts;
  const fits = freeze > 0 && 4 * job.texts * job.tokens * shape.width <= UPPER_TUNING.mostBytes;
  return pays && fits && upperEpochs > 0
    ? { tuningEpochs: upperEpochs, freeze, seconds: rest + upperEpochs * upperEpoch }
    : { tuningEpochs: 0, freeze: 0, seconds: reading + solving };
}

export function planFor(shape: Shape, job: Workload, tuningEpochs?: number): Plan {
  const { layers, width } = shape;
  const cores = coresOf(job);
  // Up to four threads each have a batch of their own.
  const encoding =
    operationsOf(shape, job, 'encoding') / ratesOf(job).encoding / cores / Math.min(4, job.threads) ** 0.3;
  const headRate = ratesOf(job).head * cores;
  const loading =
    (LOADING_SECONDS * 12 * layers * width ** 2) / 1e6 + job.texts * job.words * NGRAM_SECONDS.counting;
  // The search solves a dozen heads of up to 2,500 texts, and pairs of texts share n-grams by their length.
  const exactHead = (texts: number): number =>
    (12 * 3 * Math.min(texts, 2500) ** 3 + 2 * texts ** 3 + 6 * width * texts ** 2) / headRate +
    texts ** 2 * job.words * 2e-9;

  const reading = job.texts * encoding;
  const solving = loading + exactHead(job.texts);
  if (
    job.texts <= MOST_EXACT &&
    (reading + solving <= job.seconds || job.texts <= LEAST_TEXTS || tuningEpochs)
  )
    return { encoded: job.texts, ...planTuning(shape, job, reading, solving, tuningEpochs) };
  const secondsFor = (encoded: number): number => {
    const landmarks = Math.min(LANDMARKS, encoded);
    const perText = encoding + (6 * width * landmarks + 4 * landmarks ** 2) / headRate;
    const ngrams = job.texts * job.words * NGRAM_SECONDS.fitting * Math.ceil(job.classes / 16);
    // Some thousands of texts are read again, to calibrate.
    return loading + ngrams + exactHead(landmarks) + (encoded + Math.min(3000, job.texts)) * perText;
  };
  let encoded = job.texts;
  while (encoded > LEAST_TEXTS && secondsFor(encoded) > job.seconds)
    encoded = Math.max(LEAST_TEXTS, Math.floor(0.95 * encoded));
  return { encoded, tuningEpochs: 0, freeze: 0, seconds: secondsFor(encoded) };
}

/** Of encoders from the best to the cheapest, those that are worth their time, in that order. */
export function affordable(choices: EncoderChoice[], job: Workload): EncoderChoice[] {
  const fitting = choices.filter((choice, place) => {
    const { encoded, seconds } = planFor(choice, job, 0);
    return seconds <= job.seconds && (encoded >= LEAST_SHARE * job.texts || place === choices.length - 1);
  });
  if (fitting.length > 0) return fitting;
  throw new InputError(
    'too-slow',
    `No encoder can be trained on these texts in ${Math.round(job.seconds)} seconds.`,
    {
      remedy: 'Raise `timeBudget`, or name an `encoder`.',
    },
  );
}
