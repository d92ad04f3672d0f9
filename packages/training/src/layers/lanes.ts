// In training, the texts of a batch lie end to end in as few lanes as hold them, with one empty step between two.
// That step clears an LSTM's state, so one loop, as long as the longest text, serves them all with little padding.
import {
  asRows,
  concat,
  derived,
  dimProduct,
  gather,
  pad,
  reshape,
  split,
  widthOf,
  withGradient,
  type Tensor,
  type Value,
} from '@covtinet/tensor/graph';
import type { PaddedTexts } from '../length-groups.js';

/** Rows are the groups' words and padding, in turn. Slots are [steps, lanes]. Both lists count from 1, and 0 is none. */
interface Plan {
  shape: [number, number];
  rowOfSlot: Int32Array;
  slotOfRow: Int32Array;
}

/** First fit, from the longest text. */
function planLanes(masks: Value[]): Plan {
  const texts: { first: number; length: number }[] = [];
  let rows = 0;
  for (const { data, shape } of masks) {
    for (let start = 0; start < data.length; start += shape[1]) {
      const end = data.subarray(start, start + shape[1]).indexOf(0);
      texts.push({ first: rows + start, length: end < 0 ? shape[1] : end });
    }
    rows += data.length;
  }
  const steps = texts.sort((a, b) => b.length - a.length)[0].length;
  const ends: number[] = [];
  const placed = texts.map(({ first, length }) => {
    const free = ends.findIndex((end) => end + length <= steps);
    const lane = free < 0 ? ends.push(0) - 1 : free;
    return { first, length, lane, start: (ends[lane] += length + 1) - length - 1 };
  });
  const [rowOfSlot, slotOfRow] = [new Int32Array(steps * ends.length), new Int32Array(rows)];
  for (const { first, length, lane, start } of placed) {
    for (let word = 0; word < length; word++) {
      const slot = (start + word) * ends.length + lane;
      rowOfSlot[slot] = 1 + first + word;
      slotOfRow[first + word] = 1 + slot;
    }
  }
  return { shape: [steps, ends.length], rowOfSlot, slotOfRow };
}

export interface Lanes {
  /** [steps, lanes, width] */
  features: Tensor;
  /** [steps, lanes]: 1 at words. */
  mask: Tensor;
  /** [steps, lanes, any] → [texts, length, any] for each group. What lands at padding means nothing. */
  unpack(x: Tensor): Tensor[];
}

/** The groups' masks must be inputs. */
export function packLanes(groups: PaddedTexts[]): Lanes {
  const masks = groups.map(({ mask }) => mask);
  const plans = new WeakMap<object, Plan>();
  const planned = (shape: Tensor['shape'], dtype: Tensor['dtype'], read: (plan: Plan) => Value): Tensor =>
    derived(shape, dtype, masks, (run) => {
      if (!plans.has(run)) plans.set(run, planLanes(masks.map(run.valueOf)));
      return read(plans.get(run)!);
    });
  const rows = concat(
    groups.map(({ features }) => asRows(features)),
    0,
  );
  const slots = ['laneSteps', 'lanes'];
  const toSlots = (less: number): Tensor =>
    planned(slots, 'int32', ({ shape, rowOfSlot }) => ({ shape, data: lowered(rowOfSlot, less) }));
  const toRows = (less: number): Tensor =>
    planned([rows.shape[0]], 'int32', ({ slotOfRow }) => ({
      shape: [slotOfRow.length],
      data: lowered(slotOfRow, less),
    }));
  const [unpacking, packingBack] = [toRows(1), toSlots(0)];
  return {
    features: move(rows, toSlots(1), toRows(0)),
    mask: planned(slots, 'float32', ({ shape, rowOfSlot }) => ({
      shape,
      data: new Float32Array(rowOfSlot).map(Math.sign),
    })),
    unpack: (x) =>
      split(
        move(x, unpacking, packingBack),
        0,
        masks.map(({ shape }) => dimProduct(shape)),
      ).map((part, group) => reshape(part, [...masks[group].shape, widthOf(x)])),
  };
}

const lowered = (places: Int32Array, by: number): Int32Array => places.map((at) => Math.max(0, at - by));

/** No word is read twice, so the gradient is a gather too. */
function move(x: Tensor, there: Tensor, back: Tensor): Tensor {
  return withGradient(gather(asRows(x), there), [x], (dy) => [gather(pad(asRows(dy), 0, 1, 0), back)]);
}
