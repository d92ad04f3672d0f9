import { CLASSIC_OPENERS } from '@covtinet/classifiers-classic/scoring';
import { openVote } from '@covtinet/ensemble-voting/scoring';
import type { Host } from './open-bundle.js';

/** The classic kinds, and votes of them. */
export const classicHost: Host = {
  openers: [...CLASSIC_OPENERS, { name: 'ensemble', open: openVote }],
  remedy:
    'For a network or an encoder, install onnxruntime-web and import `open` from "@covtinet/runtime/networks". Or make a classic model of it with "covtinet shrink".',
};
