// The choices of options that several packages share. It imports nothing, so a command line's help can list them at no cost.
/** The last two find words as models of format 1 do. */
export const PRESETS = [
  'standard',
  'bclean',
  'tweet',
  'tweet-strict',
  'none',
  'standard-v1',
  'tweet-v1',
] as const;
export const FUSIONS = ['average', 'concat', 'pca'] as const;
/** The first of each is the default. */
export const BACKENDS = ['onnx', 'tfjs'] as const;
export const DEVICES = ['auto', 'cpu', 'cuda', 'webgpu'] as const;
