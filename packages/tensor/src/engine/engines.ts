import type { Backend, Device } from '../backend.js';

export interface Engine {
  backend: Backend['name'];
  device: Device;
}

const INSTALL = 'Run "covtinet doctor --install"';
const TFJS = 'Run "npm install @tensorflow/tfjs-node-gpu", then "covtinet doctor --install"';

/** Every pair that exists, in the order in which `auto` tries them, with what to do if it is missing. */
export const ENGINES: (Engine & { remedy: string })[] = [
  {
    backend: 'onnx',
    device: 'cuda',
    remedy: `${INSTALL}. It also needs Linux, an NVIDIA driver, CUDA 13 and cuDNN 9.`,
  },
  {
    backend: 'onnx',
    device: 'webgpu',
    remedy: 'Install your GPU’s driver; on Linux, also Vulkan (libvulkan1).',
  },
  {
    backend: 'onnx',
    device: 'cpu',
    remedy:
      'ONNX Runtime needs Windows, macOS 14 on Apple silicon, or Linux with glibc 2.28 (so not Alpine). ' +
      'There, install onnxruntime-node again. Elsewhere the classic models, such as svm, still work.',
  },
  {
    backend: 'tfjs',
    device: 'cuda',
    remedy: `${TFJS}. It also needs an NVIDIA driver, CUDA 11.2 and cuDNN 8.`,
  },
  { backend: 'tfjs', device: 'cpu', remedy: `${TFJS}.` },
];
