// The fast recipe runs the lower layers once, in 8 bits, and tunes the upper ones on a part of each text's states.
import type { EncoderConfig } from '../encoder/config.js';
import type { FineTuningSettings } from '../options.js';
import { withRates } from './learning.js';

const FAST = {
  frozenShare: 2 / 3,
  tokenShare: 0.5,
  /** Upper layers alone bear larger steps than a whole encoder does. */
  rateFactor: 3,
  /** It takes about this many updates, in no fewer and no more epochs than these. */
  updates: 600,
  epochs: [2, 20],
};

export interface Recipe {
  freeze: number;
  /** Whether the frozen layers run in 8 bits. */
  int8?: boolean;
  tokenShare?: number;
}

/** The settings with the recipe's defaults, for this encoder and this many training texts. */
export function withRecipe<Settings extends FineTuningSettings>(
  settings: Settings,
  config: EncoderConfig,
  texts: number,
): Settings & Recipe {
  if (settings.recipe === 'full') return { ...withRates(settings, config), freeze: settings.freeze ?? 0 };
  const canFreeze = config.layerGroups === config.layers;
  const [least, most] = FAST.epochs;
  const enough = Math.ceil((FAST.updates * settings.batchSize * settings.accumulation) / texts);
  const {
    freeze = canFreeze ? Math.floor(FAST.frozenShare * config.layers) : 0,
    epochs = Math.min(most, Math.max(least, enough)),
  } = settings;
  const rates = withRates(settings, config, freeze > 0 ? FAST.rateFactor : 1);
  return { ...rates, freeze, epochs, int8: true, tokenShare: FAST.tokenShare };
}
