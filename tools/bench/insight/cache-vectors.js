// Importing this makes the encoder kind read the vectors of the panel task in PANEL_TASK from a cache. The rest of it is as it ships.
import { registerHooks } from 'node:module';

const STAND_IN = new URL('cached-encoder.js', import.meta.url).href;
const REPLACED = ['./obtain-encoder.js', './sentence/open-encoder.js'];

registerHooks({
  resolve: (specifier, context, next) => next(REPLACED.includes(specifier) ? STAND_IN : specifier, context),
});
