import type { EmbeddingMethod } from '@covtinet/embeddings/methods';
import { acnn } from './architectures/acnn.js';
import type { Architecture } from './architectures/architecture.js';
import { cnn } from './architectures/cnn.js';
import { dcnn } from './architectures/dcnn.js';
import { attentiveBilstm, bilstm, lstm } from './architectures/recurrent.js';
import { vdcnn } from './architectures/vdcnn.js';
import type { NetworkSettings } from './settings.js';

export const KIND_NAMES = ['covtinet', 'cnn', 'acnn', 'dcnn', 'vdcnn', 'lstm', 'bilstm', 'a-bilstm'] as const;
type KindName = (typeof KIND_NAMES)[number];

interface Kind {
  architecture: Architecture;
  /** The vectors that it uses, and trains where none are given. */
  embeddings: EmbeddingMethod[];
  /** Where its defaults differ from the schema's. */
  defaults: Partial<NetworkSettings> & { batchSize?: number };
  /** The most length groups, for a network whose steps cost more than its padding. */
  groups?: number;
}

const PLAIN = { positionEncoding: false, attention: false };
const plain = (architecture: Architecture, defaults: Kind['defaults'] = {}): Kind => ({
  architecture,
  embeddings: ['fasttext'],
  defaults: { ...PLAIN, ...defaults },
});

/** The models of this package, by the name that `model` takes. */
export const KINDS: Record<KindName, Kind> = {
  covtinet: { architecture: acnn, embeddings: ['glove', 'fasttext'], defaults: {} },
  cnn: plain(cnn),
  acnn: plain(acnn),
  dcnn: plain(dcnn),
  vdcnn: plain(vdcnn, { filters: 64, depth: 4, dropout: 0.2 }),
  lstm: { ...plain(lstm), groups: 2 },
  bilstm: { ...plain(bilstm), groups: 2 },
  'a-bilstm': { ...plain(attentiveBilstm, { batchSize: 50 }), embeddings: ['word2vec'], groups: 2 },
};
