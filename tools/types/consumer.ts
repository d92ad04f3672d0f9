// What a user's program may and may not write. "npm run typecheck" compiles it against the built packages.
import type * as classic from '@covtinet/classifiers-classic';
import { loadClassic, trainClassic } from '@covtinet/classifiers-classic';
import type * as networks from '@covtinet/classifiers-dl';
import { loadNetwork, trainNetwork } from '@covtinet/classifiers-dl';
import * as classify from '@covtinet/classify';
import { evaluate, load, predictRows, train, trainFiles } from '@covtinet/classify';
import * as voting from '@covtinet/ensemble-voting';
import * as transformers from '@covtinet/transformer-finetune';
import { trainTransformer } from '@covtinet/transformer-finetune';

type Topic = 'sport' | 'food';
declare const examples: classify.Example<Topic>[];

/** `typeOf(value).is<Type>(true)` compiles only if the two types are the same, which `any` is not. */
declare function typeOf<Found>(value: Found): {
  is<Wanted>(
    same: (<T>() => T extends Found ? 1 : 2) extends <T>() => T extends Wanted ? 1 : 2 ? true : false,
  ): void;
};

// Options are checked by the model's name.
await train(examples);
await train(examples, { seed: 2, signal: AbortSignal.timeout(1) });
await train(examples, { model: 'svm', cost: 2, classWeights: 'balanced', valid: examples });
await train(examples, { model: 'cnn', epochs: 3, vectors: 'glove.vec' });
await train(examples, { model: 'hf:FacebookAI/roberta-base', freeze: 2 });
// @ts-expect-error: no such model
await train(examples, { model: 'svn' });
// @ts-expect-error: an option of networks
await train(examples, { model: 'svm', epochs: 3 });
// @ts-expect-error: an option of forests
await train(examples, { model: 'tree', trees: 3 });
// @ts-expect-error: an option of word networks
await train(examples, { model: 'hf:FacebookAI/roberta-base', kernels: [2] });
// @ts-expect-error: no such metric
await train(examples, { model: 'svm', metric: 'f1' });

await trainFiles('news.csv', 'out');
await trainFiles('news.csv', 'out', {
  model: 'svm',
  cost: 2,
  valid: 'valid.csv',
  folds: 3,
  textColumn: 'title',
});
// @ts-expect-error: no such model
await trainFiles('news.csv', 'out', { model: 'svn' });
// @ts-expect-error: an option of networks
await trainFiles('news.csv', 'out', { model: 'svm', epochs: 3 });
// @ts-expect-error: here it is a file
await trainFiles('news.csv', 'out', { model: 'svm', valid: examples });

await trainClassic(examples, { cost: 2 });
await trainClassic(examples, { model: 'forest', trees: 10 });
// @ts-expect-error: no such model
await trainClassic(examples, { model: 'svn' });
// @ts-expect-error: an option of networks
await trainClassic(examples, { model: 'svm', epochs: 3 });
// @ts-expect-error: an option of forests, and the default is the SVM
await trainClassic(examples, { trees: 3 });

await trainNetwork(examples, { filters: 8 });
await trainNetwork(examples, { model: 'lstm', units: 8 });
// @ts-expect-error: no network
await trainNetwork(examples, { model: 'svm' });
// @ts-expect-error: an option of convolutions
await trainNetwork(examples, { model: 'lstm', filters: 8 });

await trainTransformer(examples, { model: 'bert-bilstm', units: 8 });
// @ts-expect-error: it lacks "hf:"
await trainTransformer(examples, { model: 'roberta-base' });
// @ts-expect-error: an option of bert-bilstm
await trainTransformer(examples, { model: 'hf:roberta-base', units: 8 });

// Labels keep their type, and are null only with `abstain`.
await using model = await train(examples, { model: 'svm' });
const [sure] = await model.predict(['goal'], { top: 2 });
const [open] = await model.predict(['goal'], { abstain: 0.05 });
typeOf(sure.label).is<Topic>(true);
typeOf(open.label).is<Topic | null>(true);
typeOf(sure.scores.sport).is<number>(true);
// @ts-expect-error: no such label
void sure.scores.music;
// @ts-expect-error: no such option
await model.predict(['goal'], { topp: 2 });
for await (const [row] of predictRows(model, 'new.csv')) typeOf(row.label).is<Topic>(true);
for await (const [row] of predictRows(model, 'new.csv', { abstain: 0.05 }))
  typeOf(row.label).is<Topic | null>(true);

// Each package names what its functions return.
typeOf(model).is<classify.Classifier<Topic>>(true);
typeOf(sure).is<classify.Prediction<Topic>>(true);
typeOf(open).is<classify.OpenPrediction<Topic>>(true);
typeOf(await load<Topic>('model')).is<classify.Classifier<Topic>>(true);
typeOf(await load('model')).is<classify.Classifier>(true);
typeOf(await evaluate(model, examples)).is<classify.Evaluation>(true);
typeOf(await trainFiles('news.csv', 'out')).is<classify.TrainingSummary>(true);
typeOf(await classify.combineModels(['a', 'b'], 'vote')).is<classify.CombinedModel>(true);
typeOf(predictRows(await load('model'), 'new.csv')).is<AsyncGenerator<classify.PredictedRow[]>>(true);
typeOf(await trainClassic(examples)).is<classic.Classifier<Topic>>(true);
typeOf(await loadClassic<Topic>('model')).is<classic.Classifier<Topic>>(true);
typeOf(await trainNetwork(examples)).is<networks.Classifier<Topic>>(true);
typeOf(await loadNetwork<Topic>('model')).is<networks.Classifier<Topic>>(true);
typeOf(await transformers.loadTransformer<Topic>('model')).is<transformers.Classifier<Topic>>(true);
typeOf(
  await transformers.adaptTransformer('corpus.txt', 'out', { model: 'hf:roberta-base' }),
).is<transformers.Adaptation>(true);
typeOf(voting.ensemble([model, model])).is<voting.Classifier<Topic>>(true);
