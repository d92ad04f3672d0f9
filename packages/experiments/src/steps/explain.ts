import { withModel } from './with-model.js';
import type { Source, Workplace } from './step.js';

/** A longer text is cut into this many runs of words. */
const MAX_PIECES = 40;

/** The pieces of a text, each with how far the probability of the model's answer falls without it. */
export type Explanation = [piece: string, effect: number][];

function piecesOf(text: string): string[] {
  const words = text.match(/\s*\S+\s*/g) ?? [text];
  const size = Math.ceil(words.length / MAX_PIECES);
  return Array.from({ length: Math.ceil(words.length / size) }, (_, piece) =>
    words.slice(piece * size, (piece + 1) * size).join(''),
  );
}

export function explain(
  { model, texts }: { model: Source; texts: string[] },
  workplace: Workplace,
): Promise<Explanation[]> {
  return withModel(model, workplace, (classifier) =>
    Promise.all(
      texts.map(async (text): Promise<Explanation> => {
        const pieces = piecesOf(text);
        const [{ label, scores }, ...rest] = await classifier.predict([
          text,
          ...pieces.map((_, left) => pieces.toSpliced(left, 1).join('')),
        ]);
        return pieces.map((piece, index) => [piece, scores[label] - rest[index].scores[label]]);
      }),
    ),
  );
}
