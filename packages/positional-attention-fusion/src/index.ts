export { fuse } from './fuse.js';
export { fusionOptions } from './options.js';
export type { FusionSettings, Pca } from './fuse.js';
