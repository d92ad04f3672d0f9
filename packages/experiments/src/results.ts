import type { Evaluation } from '@covtinet/intrinsic-eval';
import type { Opinion } from '@covtinet/opinion-analysis';
import type { Scored } from './steps/answers.js';
import type { Explanation } from './steps/explain.js';
import type { DataSummary } from './steps/split-data.js';
import type { Study } from './study/schema.js';

export interface RunResult extends Scored {
  seed: number;
  fold: number;
  /** Of the step that trained and scored it. */
  seconds: number;
  megabytes: number;
  /** Its folder under `steps`. */
  step: string;
}

export interface ModelResult {
  name: string;
  /** The ablation table that it belongs to. */
  table?: string;
  /** The vectors that it read, or the members of its vote. */
  parts: string[];
  /** The study's metric on validation data. This and the test scores are means over the runs. */
  valid: number;
  test: Record<'accuracy' | 'macroF1' | 'microF1', number>;
  /** The 95% interval of the test score on the study's metric, over texts and seeds. In format 1, of accuracy. */
  interval: [number, number];
  /** With several seeds, the standard deviation of that score. Absent from format 1, as is `uncorrectedPValue`. */
  spread?: number;
  /** Of that score against the winner's, with Holm's correction. In format 1, McNemar's for the first seed. */
  pValue: number;
  uncorrectedPValue?: number;
  runs: RunResult[];
}

/** A test text that the winner got wrong with confidence. */
export interface ErrorCase {
  text: string;
  expected: string[];
  /** Where several labels may apply, the one that it was most wrong about. Confidences and explanations are of this. */
  label?: string;
  /** The run that erred. Absent from format 1. */
  run?: { seed?: number; fold: number };
  answers: {
    model: string;
    labels: string[];
    /** The probability of the answer. For a majority vote, its members' mean. */
    confidence: number;
    explanation?: Explanation;
  }[];
}

/** The model that a study leaves in its `model` folder. */
export interface SavedModel {
  /** How many texts it learnt from. */
  examples: number;
  /** Whether it was trained again after the choice. If not, it is the winner's best run. */
  refitted: boolean;
  /** Its own scores, unless it learnt from every fold. */
  test?: ModelResult['test'];
}

export interface Failure {
  name: string;
  message: string;
}

/** What `results.json` holds. */
export interface StudyResults extends Pick<Study, 'name' | 'about' | 'metric' | 'seeds'> {
  formatVersion: 1 | 2;
  data: DataSummary;
  /** Best first, where they were scored. */
  vectors: { name: string; isFused: boolean; chosen: boolean; evaluation?: Evaluation }[];
  /** Best first on validation data, so the first is the winner. */
  models: ModelResult[];
  /** Absent if no model could be saved, and from older results. */
  saved?: SavedModel;
  errors: ErrorCase[];
  opinion?: Opinion;
  failures: Failure[];
}
