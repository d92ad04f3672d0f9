import { constant, type Tensor } from '@covtinet/tensor/graph';

/** [length, width]: sin and cos, in turn, of position / 10000^(2i / width) (Vaswani et al. 2017). */
export function sinusoids(length: number, width: number): Tensor {
  const data = new Float32Array(length * width);
  for (let column = 0; column < width; column++) {
    const frequency = 10_000 ** (-(column - (column % 2)) / width);
    const wave = column % 2 === 0 ? Math.sin : Math.cos;
    for (let position = 0; position < length; position++)
      data[position * width + column] = wave(position * frequency);
  }
  return constant(data, [length, width]);
}
