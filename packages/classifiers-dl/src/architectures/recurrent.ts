import { concat } from '@covtinet/tensor/graph';
import { recurAndPool, type Recurrence } from '@covtinet/training/scoring';
import { outputLayer, type Architecture } from './architecture.js';

function recurrent(form: Omit<Recurrence, 'units'>): Architecture {
  return (scope, groups, settings) => {
    const pooled = recurAndPool(scope.child('lstm'), groups, { ...form, units: settings.units });
    return outputLayer(scope, concat(pooled, 0), settings);
  };
}

export const lstm = recurrent({ bidirectional: false, pooling: 'max' });
export const bilstm = recurrent({ bidirectional: true, pooling: 'max' });
/** A-BiLSTM: one attention over the forward states and one over the backward, concatenated. */
export const attentiveBilstm = recurrent({ bidirectional: true, pooling: 'attention' });
