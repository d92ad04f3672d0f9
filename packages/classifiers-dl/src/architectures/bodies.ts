import type { Architecture } from './architecture.js';

const acnn = async (): Promise<Architecture> => (await import('./acnn.js')).acnn;
const recurrent = (form: 'lstm' | 'bilstm' | 'attentiveBilstm') => async (): Promise<Architecture> =>
  (await import('./recurrent.js'))[form];

/** What each kind is made of. An architecture's code loads when it is first used. */
export const BODIES = {
  covtinet: { architecture: acnn },
  cnn: { architecture: async () => (await import('./cnn.js')).cnn },
  acnn: { architecture: acnn },
  dcnn: { architecture: async () => (await import('./dcnn.js')).dcnn },
  vdcnn: { architecture: async () => (await import('./vdcnn.js')).vdcnn },
  lstm: { architecture: recurrent('lstm'), groups: 2 },
  bilstm: { architecture: recurrent('bilstm'), groups: 2 },
  'a-bilstm': { architecture: recurrent('attentiveBilstm'), groups: 2 },
} satisfies Record<string, { architecture(): Promise<Architecture>; groups?: number }>;
