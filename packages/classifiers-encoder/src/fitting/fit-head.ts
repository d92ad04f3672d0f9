import type { SparseRows } from '@covtinet/classifiers-classic/features';
import { NO_ROWS, pickRows, type FitContext, type Task } from '@covtinet/classifiers-core';
import { stateOf } from '@covtinet/core';
import type { Backend } from '@covtinet/tensor';
import { tuneEncoder } from '@covtinet/transformer-finetune';
import {
  openEncoder,
  readLowerLayers,
  tokensOf,
  type FrozenEncoder,
  type PackedEncoder,
} from '@covtinet/transformer-finetune/frozen';
import type { EncoderSettings } from '../kind.js';
import { layersOf, standardize, type Matrix, type Standards } from '../scoring/likeness.js';
import { rowOf, zeroMatrix, type Algebra } from './algebra.js';
import { encodeTexts } from './encode-texts.js';
import { ExactProblem, type Blend, type Head } from './exact-head.js';
import { ngramKernel, standardsOf } from './kernels.js';
import { fitLandmarkHead } from './landmark-head.js';
import { Landscape } from './landscape.js';
import type { Lessons } from './lessons.js';
import { matchTuned, UNTUNED_SHARE, type Examine } from './match-tuned.js';
import { LANDMARKS, TOKEN_SHARE, type Plan } from './plan.js';

/** What every step of a fit works from. */
interface Job {
  task: Task;
  settings: EncoderSettings;
  context: FitContext<Backend>;
  algebra: Algebra;
  lessons: Lessons;
  /** The lessons' texts as the encoder reads them. */
  texts: string[];
  ngrams: SparseRows;
  /** The frozen encoder, as it is stored and open. */
  packed: PackedEncoder;
  encoder: FrozenEncoder;
}

interface FittedHead {
  packed: PackedEncoder;
  standards: Standards;
  blend: Blend;
  head: Head;
  centroids: Matrix;
  examine: Examine;
}

function withLandscape(
  { algebra, lessons, encoder }: Job,
  head: Head,
): Pick<FittedHead, 'head' | 'centroids' | 'examine'> {
  const landscape = new Landscape(algebra, lessons, head.anchors, encoder.width);
  const examine: Examine = async (places) => {
    const { scores, vectors } = await head.leftOut(places);
    return { scores, typicality: await landscape.typicality(places, vectors) };
  };
  return { head, centroids: landscape.centroids(), examine };
}

/** [texts, layers, width]. The vectors of a resumed run are kept under `name`. */
const statesOf = (
  { context, settings }: Job,
  encoder: FrozenEncoder,
  texts: string[],
  name: string,
): Promise<Float32Array> =>
  encodeTexts(encoder, texts, settings.maxLength, {
    ...context,
    checkpoint: stateOf(name, context.checkpoint),
  });

/** `states` are of the first texts, as many as `overlap` has. `top` is their top layer as it came. */
async function poseProblem(
  job: Job,
  states: Float32Array,
  overlap: Matrix,
): Promise<{ problem: ExactProblem; standards: Standards; top: Float32Array[] }> {
  const { encoder, algebra, lessons } = job;
  const texts = job.texts.slice(0, overlap.shape[0]);
  const { length: layers } = layersOf(encoder.depth);
  const size = layers * encoder.width;
  const top = texts.map((_, row) => states.slice((row + 1) * size - encoder.width, (row + 1) * size));
  const standards = standardsOf(states, layers, encoder.width);
  return {
    problem: await ExactProblem.of(algebra, lessons, standardize(states, standards), overlap),
    standards,
    top,
  };
}

/** The exact head, after the plan's tuning of the encoder that `floats` holds. */
export async function fitExact(
  job: Job,
  floats: PackedEncoder,
  { tuningEpochs: epochs, freeze }: Plan,
): Promise<FittedHead> {
  const { task, settings, context, lessons, texts, ngrams } = job;
  const backend = await context.engine.backend();
  const overlap = ngramKernel(ngrams, texts.length, context.signal);
  const tokens = texts.map((text) => tokensOf(job.encoder.tokenize(text, settings.maxLength).ids));
  const layers = layersOf(job.encoder.depth);
  const readUpper =
    freeze > 0 ? await readLowerLayers(job.packed, tokens, { freeze, layers, backend }, context) : undefined;
  const pretrained = await (readUpper?.(job.packed) ?? statesOf(job, job.encoder, texts, 'frozen'));
  const { problem, standards, top } = await poseProblem(job, pretrained, overlap);
  // Tuned texts all look right when they are left out, so the frozen encoder chooses.
  const blend = await problem.chooseBlend();
  const frozen = withLandscape(job, await problem.fit(blend, ngrams));
  if (epochs === 0) return { packed: job.packed, standards, blend, ...frozen };

  const all = [...texts.keys()];
  const seen = all.slice(0, Math.max(task.labels.length, Math.floor((1 - UNTUNED_SHARE) * texts.length)));
  const part = { ...task, train: pickRows(lessons, seen), valid: NO_ROWS };
  const tuning = {
    texts: tokens.slice(0, seen.length),
    vectors: top.slice(0, seen.length),
    freeze,
    tokenShare: TOKEN_SHARE,
    epochs,
    seed: settings.seed,
  };
  const packed = await tuneEncoder(floats, part, tuning, {
    ...context,
    checkpoint: stateOf('tuning', context.checkpoint),
  });
  const encoder = await openEncoder(packed, backend, { maySpread: true });
  const states = await (readUpper?.(packed) ?? statesOf(job, encoder, texts, 'tuned')).finally(
    encoder.dispose,
  );
  const tuned = await poseProblem(job, states, overlap);
  const fitted = withLandscape(job, await tuned.problem.fit(blend, ngrams));
  const examine = await matchTuned(frozen.examine, fitted.examine, all, all.slice(seen.length));
  return { packed, standards: tuned.standards, blend, ...fitted, examine };
}

/** The landmark head, for which the encoder reads `count` texts. */
export async function fitLarge(job: Job, count: number): Promise<FittedHead> {
  const { settings, context, texts, packed, encoder } = job;
  const landmarks = Math.min(LANDMARKS, count);
  const { problem: pilot, standards } = await poseProblem(
    job,
    await statesOf(job, encoder, texts.slice(0, landmarks), 'frozen'),
    ngramKernel(job.ngrams, landmarks, context.signal),
  );
  const blend = await pilot.chooseBlend();
  const reading = { maxLength: settings.maxLength, layers: layersOf(encoder.depth), signal: context.signal };
  async function vectorsOf(places: readonly number[]): Promise<Matrix> {
    const fresh = places.filter((place) => place >= landmarks).map((place) => texts[place]);
    const found = standardize(await encoder.encode(fresh, reading), standards);
    const vectors = zeroMatrix(places.length, pilot.vectors.shape[1]);
    let next = 0;
    places.forEach((place, row) =>
      rowOf(vectors, row).set(place < landmarks ? rowOf(pilot.vectors, place) : rowOf(found, next++)),
    );
    return vectors;
  }
  const head = await fitLandmarkHead(
    { ...job, pilot, blend, count, seed: settings.seed, vectorsOf },
    context,
  );
  return { packed, standards, blend, ...withLandscape(job, head) };
}
