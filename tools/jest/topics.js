import { Random } from '@covtinet/core';

const TOPICS = {
  sport: 'goal match team coach league striker referee stadium'.split(' '),
  food: 'rice curry lentil spice kitchen recipe mango dinner'.split(' '),
  weather: 'rain storm cloud monsoon flood wind thunder humid'.split(' '),
};
const FILLER = 'the a of today very some new about with again our this'.split(' ');

/** Generated texts whose label is the topic of about half their words. */
export function topicExamples(count, seed = 1) {
  const random = new Random(seed);
  const pick = (words) => words[random.below(words.length)];
  return Array.from({ length: count }, (_, index) => {
    const label = Object.keys(TOPICS)[index % 3];
    const words = Array.from({ length: 4 + random.below(12) }, (_, at) =>
      pick(at % 2 ? FILLER : TOPICS[label]),
    );
    return { text: random.shuffle(words).join(' '), label };
  });
}

export const asCsv = (examples) =>
  `id,text,label\n${examples.map(({ text, label }, id) => `r${id},${text},${label}\n`).join('')}`;

/** How far the mean cosine within topics exceeds that between them, with the vectors' shared direction removed. */
export function topicGap(vectors) {
  const words = Object.values(TOPICS).flatMap((list, topic) => list.map((word) => ({ word, topic })));
  const rows = words.map(({ word }) => vectors.get(word));
  const centre = rows[0].map((_, column) => rows.reduce((sum, row) => sum + row[column], 0) / rows.length);
  const centred = ({ word }) => vectors.get(word).map((value, column) => value - centre[column]);
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  const mean = (same) => {
    const cosines = words.flatMap((a) =>
      words
        .filter((b) => a !== b && (a.topic === b.topic) === same)
        .map((b) => cosine(centred(a), centred(b))),
    );
    return cosines.reduce((sum, value) => sum + value) / cosines.length;
  };
  return mean(true) - mean(false);
}

/** Generated texts on one topic or two. */
export function mixedTopicExamples(count, seed = 1) {
  const random = new Random(seed, 'mix');
  const singles = topicExamples(count, seed);
  return singles.map((first, index) => {
    const parts = index % 2 ? [first] : [first, singles[random.below(count)]];
    return {
      text: parts.map(({ text }) => text).join(' '),
      labels: [...new Set(parts.map(({ label }) => label))],
    };
  });
}
