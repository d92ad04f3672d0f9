import { InputError, parseOptions, type RunControl } from '@covtinet/core';
import { FUSIONS } from '@covtinet/core/choices';
import { z } from 'zod';
import { inSteps } from '../in-steps.js';
import { dot } from '../queries/similarity.js';
import { RowCollector } from '../row-table.js';
import { toNfc } from '../spelling.js';
import { WordVectors } from '../word-vectors.js';
import { fitPca, projector } from './pca.js';

export { FUSIONS };
export type Fusion = (typeof FUSIONS)[number];

const schema = z.object({
  method: z.enum(FUSIONS).default('average'),
  /** The components that `pca` keeps. By default, as many as the widest source has dimensions. */
  dim: z.int().positive().optional(),
});
export type FuseOptions = z.input<typeof schema> &
  RunControl & {
    /** Words that fold alike are one word. NFC by default. */
    foldWord?: (word: string) => string;
  };

/** PCA is fitted on the most frequent words: rarer ones add time and noise. */
const PCA_WORDS = 50_000;

/** Vectors for the fused vocabulary, by position. A row lasts until the next is asked for. */
interface Part {
  dim: number;
  row(index: number): Float32Array;
}

/**
 * Fuses the unit-length vectors that each source has for a word. The result knows every source's words; a
 * source that lacks one gives its subword vector, or zeros. Before averaging, a wider source is projected
 * onto its principal components.
 */
export async function fuseVectors(
  sources: readonly WordVectors[],
  options: FuseOptions = {},
): Promise<WordVectors> {
  const { method, dim } = parseOptions(schema, options);
  if (sources.length === 0) throw new InputError('bad-data', 'There are no vectors to fuse.');
  if (dim && method !== 'pca')
    throw new InputError('bad-option', 'Bad option: dim applies only to pca fusion.');
  const { words, parts } = align(sources, options.foldWord ?? toNfc);
  const dims = parts.map((part) => part.dim);
  const fusions: Record<Fusion, () => Promise<Part>> = {
    concat: async () => concat(parts),
    pca: () => project(concat(parts), words.length, dim ?? Math.max(...dims)),
    async average() {
      const least = Math.min(...dims);
      const narrow = async (part: Part): Promise<Part> =>
        part.dim === least ? part : unit(await project(part, words.length, least));
      return average(await Promise.all(parts.map(narrow)));
    },
  };
  const fused = await fusions[method]();
  const rows = new RowCollector(fused.dim, words.length);
  const steps = { stage: 'Fusing vectors', unit: 'words', total: words.length, step: 512 };
  await inSteps(steps, options, (index) => rows.add(fused.row(index)));
  return new WordVectors({ words, dim: fused.dim, rows: rows.finish() });
}

/** Merges the vocabularies by each word's best rank. */
function align(
  sources: readonly WordVectors[],
  fold: (word: string) => string,
): { words: string[]; parts: Part[] } {
  const positions = new Map<string, number[]>();
  const longest = Math.max(...sources.map(({ words }) => words.length));
  for (let rank = 0; rank < longest; rank++) {
    sources.forEach(({ words }, source) => {
      if (rank >= words.length) return;
      const word = fold(words[rank]);
      positions.getOrInsert(word, [])[source] ??= rank;
    });
  }
  const [words, ranks] = [[...positions.keys()], [...positions.values()]];
  const parts = sources.map((vectors, source) => {
    const zeros = new Float32Array(vectors.dim);
    const row = (index: number): Float32Array =>
      source in ranks[index] ? vectors.viewAt(ranks[index][source]) : (vectors.get(words[index]) ?? zeros);
    return unit({ dim: vectors.dim, row });
  });
  return { words, parts };
}

function unit(part: Part): Part {
  const out = new Float32Array(part.dim);
  return {
    dim: part.dim,
    row(index) {
      const vector = part.row(index);
      const scale = 1 / (Math.sqrt(dot(vector, vector)) || 1);
      for (let column = 0; column < out.length; column++) out[column] = scale * vector[column];
      return out;
    },
  };
}

function concat(parts: Part[]): Part {
  const out = new Float32Array(parts.reduce((sum, { dim }) => sum + dim, 0));
  return {
    dim: out.length,
    row(index) {
      let offset = 0;
      for (const part of parts) {
        out.set(part.row(index), offset);
        offset += part.dim;
      }
      return out;
    },
  };
}

function average(parts: Part[]): Part {
  const out = new Float32Array(parts[0].dim);
  return {
    dim: out.length,
    row(index) {
      out.fill(0);
      for (const part of parts) {
        const vector = part.row(index);
        for (let column = 0; column < out.length; column++) out[column] += vector[column] / parts.length;
      }
      return out;
    },
  };
}

/** A row of zeros means "unknown": it is left out of the fit, and stays zeros. */
async function project(part: Part, words: number, dim: number): Promise<Part> {
  const weights = new Float32Array(Math.min(words, PCA_WORDS));
  const sample = new Float32Array(weights.length * part.dim);
  for (let index = 0; index < weights.length; index++) {
    const vector = part.row(index);
    sample.set(vector, index * part.dim);
    weights[index] = Number(vector.some(Boolean));
  }
  const components = projector(await fitPca(sample, part.dim, dim, weights));
  const zeros = new Float32Array(dim);
  return {
    dim,
    row(index) {
      const vector = part.row(index);
      return vector.some(Boolean) ? components(vector) : zeros;
    },
  };
}
