// One script trains and predicts, so that a thread that has trained a model can go on to serve it.
import { serveRequests, type PoolData } from '@covtinet/core/node';
import { answerTexts, type Served } from './answer-texts.js';
import { answerTraining, type TrainRequest } from './answer-training.js';

serveRequests<PoolData<Served>, string[] | TrainRequest, unknown>((request, data, control) =>
  Array.isArray(request) ? answerTexts(request, data) : answerTraining(request, data.catalog, control),
);
