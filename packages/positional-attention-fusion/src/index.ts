export { fuse, fusionOptions } from './fuse.js';
export type { FusionSettings, Pca } from './fuse.js';
