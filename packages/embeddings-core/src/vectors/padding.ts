export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** The length to which the kernels pad a row. */
export const widthOf = (dim: number): number => roundUp(dim, 8);
