// What the student learns from: the teacher's scores for each text, and for each few words of it. A whole text gives one
// equation for its hundreds of n-grams. Its phrases tell which of them the score came from.
import {
  labelsOf,
  type AnyExample,
  type Classifier,
  type MultiLabelRule,
  type RunControl,
} from '@covtinet/core';

export type Teacher = Pick<Classifier, 'labels' | 'multiLabel' | 'predict'>;

export interface Lessons {
  labels: string[];
  multiLabel?: MultiLabelRule;
  /** The distinct labelled texts, then the other whole texts, and then the phrases. */
  texts: string[];
  /** Where the first two of those end. */
  labelled: number;
  wholes: number;
  /** For each, the place of the whole text that it is, or is from. */
  sources: number[];
  /** [texts, labels] */
  probabilities: Float32Array;
}

const PHRASE_WORDS = 3;
/** Phrases cost the teacher more than the texts do, and a large corpus has no need of more. */
const MOST_PHRASES = 50_000;
/** The teacher's answers for this many texts are held at once. */
const CHUNK = 4096;

function phrasesOf(text: string): string[] {
  const words = text.match(/\S+/g) ?? [];
  const count = Math.round(words.length / PHRASE_WORDS);
  const edge = (phrase: number): number => Math.round((phrase * words.length) / count);
  return count < 2
    ? []
    : Array.from({ length: count }, (_, at) => words.slice(edge(at), edge(at + 1)).join(' '));
}

async function ask(
  teacher: Teacher,
  texts: string[],
  { signal, onProgress }: RunControl,
): Promise<Float32Array> {
  const { labels } = teacher;
  const probabilities = new Float32Array(texts.length * labels.length);
  for (let first = 0; first < texts.length; first += CHUNK) {
    const answers = await teacher.predict(texts.slice(first, first + CHUNK), {
      signal,
      onProgress(event) {
        if (event.type === 'progress')
          onProgress?.({
            ...event,
            stage: 'Asking the model',
            done: first + event.done,
            total: texts.length,
          });
      },
    });
    answers.forEach(({ scores }, row) =>
      probabilities.set(
        labels.map((label) => scores[label]),
        (first + row) * labels.length,
      ),
    );
  }
  return probabilities;
}

/** The examples' labels must be the teacher's. An example's own label counts as much as the teacher's view of it. */
export async function lessonsFrom(
  teacher: Teacher,
  examples: readonly AnyExample[],
  corpus: readonly string[],
  control: RunControl,
): Promise<Lessons> {
  const labels = [...teacher.labels];
  const labelled = Map.groupBy(examples, ({ text }) => text);
  const texts = [...new Set([...labelled.keys(), ...corpus])];
  const sources = [...texts.keys()];
  const { length: wholes } = texts;
  for (let source = 0; source < wholes && texts.length < wholes + MOST_PHRASES; source++) {
    for (const phrase of phrasesOf(texts[source])) {
      texts.push(phrase);
      sources.push(source);
    }
  }

  const probabilities = await ask(teacher, texts, control);
  const placeOf = new Map(labels.map((label, place) => [label, place]));
  labelled.values().forEach((repeats, row) => {
    const own = probabilities.subarray(row * labels.length, (row + 1) * labels.length);
    own.forEach((probability, label) => (own[label] = probability / 2));
    for (const label of repeats.flatMap(labelsOf)) own[placeOf.get(label)!] += 1 / (2 * repeats.length);
  });
  const { multiLabel } = teacher;
  return { labels, multiLabel, texts, labelled: labelled.size, wholes, sources, probabilities };
}
