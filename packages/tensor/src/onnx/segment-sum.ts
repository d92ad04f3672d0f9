// ONNX Runtime's ScatterND loses updates when two threads meet on one row, so a segment sum is rewritten
// as gathers and sums that the host plans. Segments of like size share a bucket, padded with a zero row.
import { gather } from '../operations/gather.js';
import { concat, reshape } from '../operations/layout.js';
import { constant, derived } from '../operations/leaves.js';
import { sum } from '../operations/reductions.js';
import { dimProduct, type Dim } from '../shape.js';
import type { RunContext, Tensor, Value } from '../tensor.js';

/** The largest segment of each bucket. Word counts follow Zipf's law, so small sizes get the finest steps. */
const BUCKET_LIMITS = [1, 2, 4, 8, 16, 48, 256, Infinity];

interface Plan {
  /** For each bucket, [segments, size]: the rows that each segment adds up. */
  buckets: Value[];
  /** For each segment, its place among all the buckets' sums. */
  places: Value;
}

interface PlanInputs {
  indices: readonly Tensor[];
  rows: Dim;
  buckets: Tensor[];
  places: Tensor;
}

/** Rewrites the segment sums of one graph. Those over the same indices share a plan. */
export class SegmentSumRewriter {
  readonly #plans: PlanInputs[] = [];

  rewrite({ inputs, shape }: Tensor): Tensor {
    const [values, indices] = [inputs.slice(0, inputs.length / 2), inputs.slice(inputs.length / 2)];
    const width = dimProduct(shape.slice(1)) as number;
    const flat = values.map((part, index) => reshape(part, [dimProduct(indices[index].shape), width]));
    const rows = concat([constant(new Float32Array(width), [1, width]), ...flat], 0);
    const { buckets, places } = this.#planFor(indices, shape[0]);
    const sums = buckets.map((bucket) =>
      reshape(sum(gather(rows, bucket), bucket.shape[1] === 1 ? [] : [1]), [bucket.shape[0], width]),
    );
    return reshape(gather(concat(sums, 0), places), shape);
  }

  #planFor(indices: readonly Tensor[], rows: Dim): PlanInputs {
    const known = this.#plans.find(
      (plan) =>
        plan.rows === rows &&
        plan.indices.length === indices.length &&
        plan.indices.every((part, index) => part === indices[index]),
    );
    if (known) return known;
    if (indices.some(({ operation }) => !['input', 'derived', 'constant'].includes(operation.type))) {
      throw new TypeError('The gradient of a gather needs indices that the host knows.');
    }
    const plans = new WeakMap<RunContext, Plan>();
    const planOf = (run: RunContext): Plan => {
      if (!plans.has(run))
        plans.set(
          run,
          plan(
            indices.map((part) => run.valueOf(part).data),
            run.extent(rows),
          ),
        );
      return plans.get(run)!;
    };
    const name = `plan${this.#plans.length}`;
    const buckets = BUCKET_LIMITS.map((limit, bucket) => {
      const shape = [`${name}segments${bucket}`, limit === 1 ? 1 : `${name}size${bucket}`];
      return derived(shape, 'int32', indices, (run) => planOf(run).buckets[bucket]);
    });
    const places = derived([rows], 'int32', indices, (run) => planOf(run).places);
    this.#plans.push({ indices, rows, buckets, places });
    return this.#plans.at(-1)!;
  }
}

/** Row 0 is the zero row. Each bucket opens with an empty segment, so none is empty and place 0 is zero. */
function plan(parts: (Int32Array | Float32Array)[], segments: number): Plan {
  const sizes = new Int32Array(segments);
  for (const part of parts) for (let at = 0; at < part.length; at++) sizes[part[at]]++;

  const shapes = BUCKET_LIMITS.map(() => [1, 1]);
  const [bucketOf, slotOf] = [new Uint8Array(segments), new Int32Array(segments)];
  for (let segment = 0; segment < segments; segment++) {
    const size = sizes[segment];
    while (size > BUCKET_LIMITS[bucketOf[segment]]) bucketOf[segment]++;
    const shape = shapes[bucketOf[segment]];
    shape[1] = Math.max(shape[1], size);
    if (size > 0) slotOf[segment] = shape[0]++;
  }

  const buckets = shapes.map((shape) => ({ shape, data: new Int32Array(shape[0] * shape[1]) }));
  const filled = new Int32Array(segments);
  let row = 1;
  for (const part of parts) {
    for (let at = 0; at < part.length; at++) {
      const segment = part[at];
      const { shape, data } = buckets[bucketOf[segment]];
      data[slotOf[segment] * shape[1] + filled[segment]++] = row++;
    }
  }
  const starts = shapes.map((_, bucket) =>
    shapes.slice(0, bucket).reduce((total, [count]) => total + count, 0),
  );
  for (let segment = 0; segment < segments; segment++) slotOf[segment] += starts[bucketOf[segment]];
  return { buckets, places: { shape: [segments], data: slotOf } };
}
