// The head for more texts than a kernel matrix can hold: ridge regression, whose sums are gathered a chunk at a time.
// A text's features are its whitened likeness to some landmarks (Nyström), a linear SVM's out-of-fold scores, and a 1.
import type { SparseRows } from '@covtinet/classifiers-classic/features';
import { linearScorer, type LinearScorer } from '@covtinet/classifiers-classic/fitting';
import type { FitContext, Task } from '@covtinet/classifiers-core';
import type { Matrix } from '../scoring/likeness.js';
import { addTo, blockOf, placeBlock, rowOf, zeroMatrix, type Algebra } from './algebra.js';
import type { Blend, ExactProblem, Head } from './exact-head.js';
import { toLikeness } from './kernels.js';
import type { Lessons } from './lessons.js';

const CHUNK = 2048;
/** The sums are saved after this many chunks. */
const CHUNKS_A_SAVE = 8;
const NGRAM_FOLDS = 3;
/** Keeps the landmarks' own kernel invertible in single precision. */
const JITTER = 1e-3;

export interface LandmarkJob {
  algebra: Algebra;
  task: Task;
  lessons: Lessons;
  ngrams: SparseRows;
  /** Of the first lessons, which are the landmarks. */
  pilot: ExactProblem;
  blend: Blend;
  /** How many lessons the encoder reads. The n-grams learn from them all. */
  count: number;
  seed: number;
  vectorsOf(places: readonly number[]): Promise<Matrix>;
}

const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);

/** The SVM of every lesson, and scores for the first `count` from ones that did not learn from them. */
function fitNgrams(
  { task, lessons, ngrams, count, seed }: LandmarkJob,
  context: FitContext,
): { whole: LinearScorer; scores: Matrix } {
  const all = [...lessons.texts.keys()];
  const fitOn = (members: number[]): LinearScorer =>
    linearScorer({ ...task, train: lessons }, ngrams, { members, seed }, context);
  const whole = fitOn(all);
  const scores = zeroMatrix(count, whole.planes.shape[0]);
  for (let fold = 0; fold < NGRAM_FOLDS; fold++) {
    const isHeld = (place: number): boolean => place < count && place % NGRAM_FOLDS === fold;
    const { score } = fitOn(all.filter((place) => !isHeld(place)));
    for (const place of all.filter(isHeld)) rowOf(scores, place).set(score(place));
  }
  return { whole, scores };
}

export async function fitLandmarkHead(job: LandmarkJob, context: FitContext): Promise<Head> {
  const { algebra, lessons, pilot, blend, count } = job;
  const { checkpoint, onProgress } = context;
  const [landmarks] = pilot.vectors.shape;
  const classes = lessons.bias.length;
  const { whole, scores: ngramScores } = fitNgrams(job, context);
  const [planes] = whole.planes.shape;
  const size = landmarks + planes + 1;
  const steadied = blockOf(pilot.likeness, [0, landmarks]);
  for (let row = 0; row < landmarks; row++) rowOf(steadied, row)[row] += JITTER;
  const whitening = await algebra.inverseFactor(steadied);

  async function featuresOf(places: readonly number[]): Promise<{ features: Matrix; vectors: Matrix }> {
    const vectors = await job.vectorsOf(places);
    const likeness = toLikeness(await algebra.product('abT', vectors, pilot.vectors));
    const features = zeroMatrix(places.length, size);
    placeBlock(features, await algebra.product('abT', likeness, whitening), 0, 0);
    places.forEach((place, row) =>
      rowOf(features, row).set(
        [...(place < count ? rowOf(ngramScores, place) : whole.score(place)), 1],
        landmarks,
      ),
    );
    return { features, vectors };
  }

  // Φᵀ·Φ and Φᵀ·Y, with each row scaled by the root of its weight.
  const saved = await checkpoint?.read<number>('sums');
  const { gram = zeroMatrix(size, size), moments = zeroMatrix(size, classes) } = (saved?.arrays ??
    {}) as Record<string, Matrix>;
  for (let first = saved?.facts ?? 0; first < count; first += CHUNK) {
    const end = Math.min(count, first + CHUNK);
    const { features } = await featuresOf(range(first, end));
    const wanted = blockOf(lessons.wanted, [first, end]);
    for (let row = 0; row < end - first; row++) {
      const root = Math.sqrt(lessons.weights[first + row]);
      for (const values of [rowOf(features, row), rowOf(wanted, row)])
        for (let at = 0; at < values.length; at++) values[at] *= root;
    }
    addTo(gram, await algebra.product('aTb', features, features));
    addTo(moments, await algebra.product('aTb', features, wanted));
    if (end % (CHUNKS_A_SAVE * CHUNK) === 0) await checkpoint?.write('sums', { gram, moments }, end);
    onProgress?.({ type: 'progress', stage: 'Encoding', done: end, total: count, unit: 'texts' });
  }
  // The n-grams' share of the pilot's kernel also steadied it, as a penalty does.
  for (let row = 0; row < size; row++)
    rowOf(gram, row)[row] += (blend.penalty + (1 - blend.share) / 2) / blend.share;
  const factor = await algebra.inverseFactor(gram);
  const solution = await algebra.solve(factor, moments); // [size, labels]

  // The SVM's planes end in their biases.
  const linear = await algebra.product(
    'aTb',
    blockOf(solution, [landmarks, landmarks + planes]),
    whole.planes,
  );
  const { width } = job.ngrams;
  return {
    anchors: pilot.vectors,
    anchorWeights: await algebra.product('aTb', whitening, blockOf(solution, [0, landmarks])),
    ngramWeights: blockOf(linear, [0, classes], [0, width]),
    offsets: rowOf(solution, size - 1).map((offset, label) => offset + rowOf(linear, label)[width]),
    // With the leverage h = weight · φᵀ·(Φᵀ·Φ + penalty)⁻¹·φ, leaving a text out turns its score ŷ into (ŷ − h·y) / (1 − h).
    async leftOut(places) {
      const { features, vectors } = await featuresOf(places);
      const scores = await algebra.product('ab', features, solution);
      const whitened = await algebra.product('abT', features, factor);
      places.forEach((place, row) => {
        if (place >= count) return;
        const leverage = Math.min(
          0.99,
          lessons.weights[place] * rowOf(whitened, row).reduce((total, value) => total + value * value, 0),
        );
        const wanted = rowOf(lessons.wanted, place);
        rowOf(scores, row).set(
          rowOf(scores, row).map((score, label) => (score - leverage * wanted[label]) / (1 - leverage)),
        );
      });
      return { scores, vectors };
    },
  };
}
