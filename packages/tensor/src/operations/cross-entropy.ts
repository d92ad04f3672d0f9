import { widthOf, type Tensor } from '../tensor.js';
import { add, exp, multiply, subtract } from './elementwise.js';
import { gather } from './gather.js';
import { reshape } from './layout.js';
import { range, withGradient } from './leaves.js';
import { logSoftmax } from './normalizations.js';
import { place } from './reductions.js';
import { dimProduct } from '../shape.js';

/** [rows, 1]: for each row of logits, the log-probability of its class in `targets`, which is [rows]. */
export function logLikelihood(logits: Tensor, targets: Tensor): Tensor {
  const [rows, classes] = [logits.shape[0], widthOf(logits)];
  const all = logSoftmax(logits);
  const picked = gather(reshape(all, [dimProduct(all.shape), 1]), add(range(rows, classes), targets));
  return withGradient(picked, [logits], (dy) => [
    subtract(place(dy, reshape(targets, [rows, 1]), 1, classes), multiply(exp(all), dy)),
  ]);
}
