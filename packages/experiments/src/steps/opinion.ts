import { analyzeOpinion, type Opinion, type OpinionOptions } from '@covtinet/opinion-analysis';
import { withModel } from './with-model.js';
import { pathsOf, type Source, type Workplace } from './step.js';

type Inputs = {
  model: Source;
  role: 'sentiment' | 'filter';
  data: Source[];
  series: Source[];
  lexicon?: Source;
  options: OpinionOptions;
};

export function readOpinions(
  { model, role, data, series, lexicon, options }: Inputs,
  workplace: Workplace,
): Promise<Opinion> {
  return withModel(model, workplace, (classifier) =>
    analyzeOpinion(pathsOf(data), {
      ...{ ...options, series: pathsOf(series), lexicon: lexicon?.path, ...workplace.control },
      [role === 'filter' ? 'filter' : 'model']: classifier,
    }),
  );
}
