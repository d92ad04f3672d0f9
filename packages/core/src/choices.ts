// The choices of options that several packages share. It imports nothing, so a command line's help can list them at no cost.
export const PRESETS = ['standard', 'bclean', 'tweet', 'tweet-strict', 'none'] as const;
export const FUSIONS = ['average', 'concat', 'pca'] as const;
/** The first of each is the default. */
export const BACKENDS = ['onnx', 'tfjs'] as const;
export const DEVICES = ['auto', 'cpu', 'cuda', 'webgpu'] as const;
