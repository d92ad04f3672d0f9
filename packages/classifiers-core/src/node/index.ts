export { engineOf } from './catalog.js';
export type { Catalog } from './catalog.js';
export { loadModel } from './stored-classifier.js';
export type { LoadOptions } from './stored-classifier.js';
export { checkTrainOptions, crossPredictWith, trainModel } from './trainer.js';
