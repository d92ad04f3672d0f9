import { metricOf, type Metric } from '@covtinet/classifiers-core';
import { evaluate, load } from '@covtinet/classify';
import { readStored } from '@covtinet/classify/load';
import { note, parseCall, type Classifier, type PredictionOptions, type RunControl } from '@covtinet/core';
import { bundleBytes, checkModelOutput, lockPath } from '@covtinet/core/node';
import { readExamples, type ReadOptions } from '@covtinet/datasets';
import { countLeaks, matchLabels } from '@covtinet/task';
import type { Estimate } from './estimate.js';
import { shrinkOptions } from './options.js';
import { readCorpus } from './read-corpus.js';
import { shrink, type ShrinkOptions } from './shrink.js';

export type ShrinkFilesOptions = ShrinkOptions &
  Omit<ReadOptions, 'multiLabel'> &
  PredictionOptions & {
    /** A labelled file to score both models on. */
    test?: string;
    force?: boolean;
  };

export interface ModelFacts {
  kind: string;
  /** As a bundle. */
  bytes: number;
  textsPerSecond: number;
  /** Null where nothing was held out from this model. */
  score: number | null;
}

export interface ShrinkSummary {
  before: ModelFacts;
  after: ModelFacts;
  metric: Metric;
  /**
   * Where the scores come from: the `test` file; the `examples` that each model's training held out; or, as an estimate,
   * the teacher's probabilities for held-out texts of the `corpus`.
   */
  scoredOn: 'test' | 'examples' | 'corpus';
  /** With a corpus: the share of its held-out texts that both models give the same labels. */
  agreement?: number;
}

const TIMED_MS = 300;
const FIRST_BATCH = 32;

async function speedOf(model: Classifier, texts: string[], { signal }: RunControl): Promise<number> {
  await model.predict(texts.slice(0, 1), { signal });
  const start = performance.now();
  let done = 0;
  for (let size = FIRST_BATCH; performance.now() - start < TIMED_MS; size *= 2) {
    await model.predict(
      Array.from({ length: size }, () => texts[done++ % texts.length]),
      { signal },
    );
  }
  return (1000 * done) / (performance.now() - start);
}

type Recorded = { metric: Metric; score: number } | undefined;
const recordOf = ({ training }: Classifier): Recorded => training?.heldOut as Recorded;

/** The whole job: shrinks the model that `source` names, saves the result at `out`, and measures both. */
export async function shrinkFiles(
  source: string,
  data: string | readonly string[],
  out: string,
  options: ShrinkFilesOptions = {},
): Promise<ShrinkSummary> {
  const { textColumn, labelColumn, sheet, split, encoding, backend, device, int8, test, force, ...rest } =
    options;
  const { settings, control } = parseCall(shrinkOptions, rest);
  using _lock = await lockPath(out, 'shrinking');
  await checkModelOutput(out, { force, inputs: [source] });
  await using teacher = await load(source, { backend, device, int8, threads: settings.threads, ...control });

  // Everything is read and checked before the first long step.
  const multiLabel = Boolean(teacher.multiLabel);
  const reading = { textColumn, labelColumn, sheet, encoding, multiLabel, ...control };
  const examples = await readExamples(data, { ...reading, split });
  const tested =
    test === undefined
      ? undefined
      : matchLabels(await readExamples(test, { ...reading, split: split && 'test' }), teacher.labels);
  const texts = await readCorpus(settings.corpus, settings.seed, { encoding, ...control });
  const leaks = tested ? countLeaks([...examples, ...texts.map((text) => ({ text, label: '' }))], tested) : 0;
  if (leaks > 0)
    note(
      control,
      `${leaks} of ${tested!.length} test texts are in the data or the corpus, which flatters the score.`,
    );

  const metric = metricOf({ multiLabel }, { metric: settings.metric ?? recordOf(teacher)?.metric });
  await using student = await shrink(teacher, examples, {
    ...settings,
    metric,
    corpus: { texts },
    ...control,
  });
  await student.save(out, { force });

  const estimate = student.training?.estimate as Estimate | undefined;
  const scoredOn = tested ? 'test' : estimate ? 'corpus' : 'examples';
  async function scoreOf(model: Classifier, side: 'before' | 'after'): Promise<number | null> {
    if (tested) return (await evaluate(model, tested, control))[metric];
    const recorded = recordOf(model);
    return estimate?.[side] ?? (recorded?.metric === metric ? recorded.score : null);
  }
  const timed = (tested ?? examples).map(({ text }) => text);
  const factsOf = async (model: Classifier, path: string, side: 'before' | 'after'): Promise<ModelFacts> => ({
    kind: model.kind,
    bytes: (await bundleBytes(await readStored(path, { signal: control.signal }))).length,
    textsPerSecond: await speedOf(model, timed, control),
    score: await scoreOf(model, side),
  });
  return {
    before: await factsOf(teacher, source, 'before'),
    after: await factsOf(student, out, 'after'),
    metric: scoredOn === 'corpus' ? 'accuracy' : metric,
    scoredOn,
    agreement: estimate?.agreement,
  };
}
