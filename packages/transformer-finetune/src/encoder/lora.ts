// Low-rank adaptation (Hu et al. 2022): a matrix W stays fixed, and W + SCALE · B · A is learnt.
import {
  addProduct,
  matmul,
  multiply,
  parameter,
  widthOf,
  type Backend,
  type Tensor,
  type Weights,
} from '@covtinet/tensor/graph';
import { projection, zeros, type Scope } from '@covtinet/training/scoring';

/** α / r, the usual choice. */
const SCALE = 2;
const [DOWN, UP] = ['lora_A', 'lora_B'];

/** SCALE · x · Aᵀ · Bᵀ, which starts at zero. */
export function lowRankUpdate(scope: Scope, x: Tensor, rank: number, outputs: number): Tensor {
  const narrow = matmul(x, projection(scope.child(DOWN), widthOf(x), rank), { transposeB: true });
  return matmul(multiply(narrow, SCALE), projection(scope.child(UP), rank, outputs, zeros), {
    transposeB: true,
  });
}

/** Adds each update into its matrix, in place, so that the model is an ordinary one. */
export async function mergeUpdates(weights: Weights, backend: Backend): Promise<void> {
  const ending = `.${DOWN}.weight`;
  for (const owner of Object.keys(weights).flatMap((name) =>
    name.endsWith(ending) ? [name.slice(0, -ending.length)] : [],
  )) {
    const names = ['', `.${UP}`, `.${DOWN}`].map((part) => `${owner}${part}.weight`);
    const [matrix, up, down] = names.map((name) => parameter(name, weights[name].shape));
    const program = await backend.compile([addProduct(matrix, multiply(up, SCALE), down)], weights);
    weights[names[0]].data.set((await program.run({}))[0].data);
    await program.dispose();
    for (const name of names.slice(1)) delete weights[name];
  }
}
