// The smallest pytorch_model.bin, in both of its forms.
import { zipSync } from 'fflate';

const text = (value) => `U${String.fromCharCode(value.length)}${value}`;
const pickles = (...bodies) => Buffer.from(bodies.map((body) => `\x80\x02${body}.`).join(''), 'latin1');
const NUMBERS = Buffer.from(Float32Array.of(0, 1, 2, 3, 4, 5, 6).buffer);

/** One [2, 3] tensor that starts at the second of its storage's seven numbers. */
function tensors(rebuild = 'torch._utils\n_rebuild_tensor_v2') {
  const storage = `(${text('storage')}ctorch\nFloatStorage\n${text('7')}${text('cpu')}K\x07NtQ`;
  return `ccollections\nOrderedDict\n)R${text('w')}c${rebuild}\n(${storage}K\x01K\x02K\x03\x86K\x03K\x01\x86\x89NtRs`;
}

export const legacyFile = (rebuild) =>
  Buffer.concat([
    pickles('\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19', 'M\xe9\x03', '}', tensors(rebuild), `]${text('7')}a`),
    Buffer.from(BigUint64Array.of(7n).buffer),
    NUMBERS,
  ]);

export const zipFile = () =>
  zipSync(
    { 'model/data.pkl': pickles(tensors()), 'model/data/7': NUMBERS },
    { level: 0, mtime: '2020-01-01' },
  );
