import { indexOfLargest } from '@covtinet/core';
import type { Matrix } from '../scoring/likeness.js';
import { topLayer, typicalityOf } from '../scoring/typicality.js';
import { rowOf, zeroMatrix, type Algebra } from './algebra.js';
import { BLOCKS, type Lessons } from './lessons.js';

/** Where the first lessons lie in the encoder's top layer, which says how typical any other text is. */
export class Landscape {
  readonly #top: Matrix;

  constructor(
    private readonly algebra: Algebra,
    private readonly lessons: Lessons,
    anchors: Matrix,
    private readonly width: number,
  ) {
    this.#top = topLayer(anchors, width);
  }

  /** [labels, width], each of length 1, or 0 for a label with no text outside the block that is left out. */
  centroids(without?: number): Matrix {
    const { targets, blocks, bias } = this.lessons;
    const centroids = zeroMatrix(bias.length, this.width);
    for (let place = 0; place < this.#top.shape[0]; place++) {
      for (const label of blocks[place] === without ? [] : targets[place]) {
        const centroid = rowOf(centroids, label);
        rowOf(this.#top, place).forEach((value, at) => (centroid[at] += value));
      }
    }
    for (let label = 0; label < bias.length; label++) {
      const length = Math.hypot(...rowOf(centroids, label)) || 1;
      rowOf(centroids, label).set(rowOf(centroids, label).map((value) => value / length));
    }
    return centroids;
  }

  /** How typical the lessons at `places`, which have these `vectors`, are of the blocks other than their own. */
  async typicality(places: readonly number[], vectors: Matrix): Promise<number[]> {
    const { blocks } = this.lessons;
    const top = topLayer(vectors, this.width);
    const toTexts = await this.algebra.product('abT', top, this.#top);
    const toCentroids = await Array.fromAsync({ length: BLOCKS }, (_, block) =>
      this.algebra.product('abT', top, this.centroids(block)),
    );
    return places.map((place, row) => {
      const nearest = rowOf(toTexts, row).reduce(
        (most, cosine, other) => (blocks[other] === blocks[place] ? most : Math.max(most, cosine)),
        -1,
      );
      const cosines = rowOf(toCentroids[blocks[place]], row);
      return typicalityOf(cosines[indexOfLargest(cosines)], nearest);
    });
  }
}
