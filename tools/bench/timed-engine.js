/** What the timed programs run on: the CPU, unless the `gpu` suite started them. */
export const engine = { backend: process.env.BENCH_BACKEND, device: process.env.BENCH_DEVICE ?? 'cpu' };
