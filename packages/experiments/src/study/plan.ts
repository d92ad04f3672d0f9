// From a study's entries to every model that it trains, with each one's options checked by the package that takes them.
import { findKind, kindsTaking, settingsFor, type AnyKind } from '@covtinet/classifiers-core';
import { KINDS } from '@covtinet/classify/catalog';
import { InputError } from '@covtinet/core';
import { EMBEDDING_METHODS, VECTOR_TRAINERS, type EmbeddingMethod } from '@covtinet/embeddings';
import { z } from 'zod';
import { studySchema, type Study } from './schema.js';
import { drawOptions, spacesOf, type Search } from './search.js';
import { StudyFile, type Place } from './study-file.js';

type Options = Record<string, unknown>;

interface PlannedEmbedding {
  name: string;
  method: EmbeddingMethod;
  options: Options;
}

export interface PlannedClassifier {
  name: string;
  /** The name of its entry, which stands for the best of the entry's models. */
  entry: string;
  table?: string;
  options: Options & { model: string };
  /** Methods, each meaning its best model, and files; or a place in the ranking of fusions. */
  vectors: string[] | number;
  corpus?: string[];
}

export interface Plan {
  study: Study;
  embeddings: PlannedEmbedding[];
  /** The sets of methods to fuse in each way. */
  subsets: EmbeddingMethod[][];
  classifiers: PlannedClassifier[];
}

const MAX_MODELS = 2000;
/** Options that the study, or the command, sets for every model, each with where it is given. */
export const RESERVED: Record<string, string> = {
  seed: 'Give "seeds" at the top of the study.',
  multiLabel: 'Give it under "data".',
  validFraction: 'Give it under "data".',
  threads: 'Give it when you run the study.',
  backend: 'Give it when you run the study.',
  device: 'Give it when you run the study.',
  checkpoint: 'Leave it out: a study resumes by itself.',
  resume: 'Leave it out: a study resumes by itself.',
  force: 'Give it when you run the study.',
  keep: 'Leave it out.',
};

/** What an entry's options are checked against. */
interface Taker {
  name: string;
  schema: z.ZodObject;
  /** The entry's keys that are no options of the model. */
  own: string[];
  /** The names of those like it that take an option. */
  othersTaking(option: string): string[];
}

export const isFile = (source: string): boolean => /[./\\]/.test(source);
const shortName = (model: string): string => model.replace(/^hf:(.*[/\\])?/, '');

/** The key under which an entry varies an option, if it does. */
const holderOf = ({ grid, search }: { grid: object; search?: object }, option: string): string[] =>
  option in grid ? ['grid'] : search && option in search ? ['search'] : [];

/** Every combination of an entry's grid and search, checked against its taker, each with words that tell it from the others. */
function variants(
  source: StudyFile,
  place: Place,
  { grid, search, ...fixed }: { grid: Record<string, unknown[]>; search?: Search } & Options,
  { name, schema, own, othersTaking }: Taker,
): { options: Options; words: string[] }[] {
  const known = Object.keys(schema.shape).filter((key) => !Object.hasOwn(RESERVED, key));
  const check = (at: Place, key: string): void => {
    if (Object.hasOwn(RESERVED, key))
      throw source.refuse(at, `"${key}" is the same for every model.`, RESERVED[key]);
    if (known.includes(key)) return;
    const takers = othersTaking(key);
    throw takers.length > 0
      ? source.refuse(at, `${name} takes no "${key}".`, `It is an option of ${takers.join(', ')}.`)
      : source.unknown(at, 'option', key, [...known, ...own, 'grid', 'search']);
  };
  const checkVaried = (holder: 'grid' | 'search', key: string): void => {
    const at = [...place, holder, key];
    if (own.includes(key))
      throw source.refuse(at, `"${key}" cannot be in a ${holder}.`, `Give it beside the ${holder}.`);
    check(at, key);
  };
  let combinations: Options[] = [{}];
  const checkCount = (holder: 'grid' | 'search', times: number): void => {
    if (combinations.length * times > MAX_MODELS)
      throw source.refuse([...place, holder], `A study may have ${MAX_MODELS} models at most.`);
  };
  for (const key of Object.keys(fixed)) check([...place, key], key);
  for (const [key, values] of Object.entries(grid)) {
    checkVaried('grid', key);
    checkCount('grid', values.length);
    combinations = combinations.flatMap((chosen) => values.map((value) => ({ ...chosen, [key]: value })));
  }
  if (search) {
    const spaces = Object.entries(spacesOf(search));
    if (spaces.length === 0)
      throw source.refuse([...place, 'search'], 'This search has no option to draw.', 'Give one its values.');
    for (const [key, space] of spaces) {
      const at = [...place, 'search', key];
      checkVaried('search', key);
      if (key in grid) throw source.refuse(at, `"${key}" is in the grid too.`, 'Keep it in one of them.');
      // A bad value is refused whether or not it is drawn.
      for (const value of Array.isArray(space) ? space : [space.min, space.max])
        source.parse(z.object({ [key]: schema.shape[key] }), { [key]: value }, () => at);
    }
    checkCount('search', search.budget);
    const draws = drawOptions(search, schema);
    combinations = combinations.flatMap((chosen) => draws.map((drawn) => ({ ...chosen, ...drawn })));
  }
  return combinations.map((chosen) => {
    const options = { ...fixed, ...chosen };
    source.parse(schema, options, (path) => [
      ...place,
      ...holderOf({ grid, search }, String(path[0])),
      ...path,
    ]);
    return { options, words: Object.entries(chosen).map(([key, value]) => `${key} ${value}`) };
  });
}

function planEmbeddings(source: StudyFile, { embeddings, normalize, data }: Study): PlannedEmbedding[] {
  if (embeddings && !embeddings.corpus && data.folds)
    throw source.refuse(
      ['embeddings'],
      'With folds, vectors that are trained once on the data would have seen the test texts.',
      'Give a "corpus".',
    );
  const planned = (embeddings?.models ?? []).flatMap(({ method: methods, ...entry }, index) =>
    methods.flatMap((method) =>
      variants(
        source,
        ['embeddings', 'models', index],
        { normalize, ...entry },
        {
          name: method,
          schema: VECTOR_TRAINERS[method].schema,
          own: ['method'],
          othersTaking: (option) =>
            EMBEDDING_METHODS.filter((other) => Object.hasOwn(VECTOR_TRAINERS[other].schema.shape, option)),
        },
      ).map(({ options, words }) => ({ name: [method, ...words].join(', '), method, options })),
    ),
  );
  if (!embeddings?.select && new Set(planned.map(({ method }) => method)).size < planned.length)
    throw source.refuse(
      ['embeddings'],
      'A method has several models, and nothing chooses among them.',
      'Add "select".',
    );
  return planned;
}

/** What an entry's `vectors` stand for. */
function vectorChoices(
  source: StudyFile,
  place: Place,
  given: string[],
  methods: EmbeddingMethod[],
  fused: number,
): PlannedClassifier['vectors'][] {
  const [first] = given;
  if (first === 'best' && given.length === 1 && methods.length > 0) return methods.map((method) => [method]);
  if (first === 'best-fused' && given.length === 1 && fused > 0) return [...Array(fused).keys()];
  const bad = given.find((one) => !isFile(one) && !methods.includes(one as EmbeddingMethod));
  if (bad === undefined) return [given];
  const names = ['best', 'best-fused', ...EMBEDDING_METHODS];
  if (!names.includes(bad)) throw source.unknown(place, 'set of vectors', bad, names);
  throw source.refuse(
    place,
    `"${bad}" must stand for vectors that "embeddings" makes.`,
    'best and best-fused stand alone, and best-fused needs fusions.',
  );
}

/** Refuses now what training would refuse later: an option that does nothing beside the others. */
function refuseUnused(
  source: StudyFile,
  kind: AnyKind,
  { options, vectors, corpus }: PlannedClassifier,
  placeOf: (option: string) => Place,
): void {
  const isFused = typeof vectors === 'number';
  if (isFused && 'fusion' in options)
    throw source.refuse(
      placeOf('fusion'),
      '`fusion` would do nothing, since best-fused brings its own.',
      'Leave it out.',
    );
  // Only the number of files counts here, and a fusion has two or more.
  const files = isFused ? ['first', 'second'] : vectors;
  try {
    settingsFor(kind, { ...options, corpus, vectors: files.length > 0 ? files : undefined }, KINDS);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw source.refuse(placeOf(/`(\w+)/.exec(error.problem)?.[1] ?? 'model'), error.problem, error.remedy);
  }
}

export async function readPlan(file: string): Promise<Plan> {
  const source = await StudyFile.open(file);
  const study = source.parse(studySchema, source.content);
  const embeddings = planEmbeddings(source, study);
  const methods = EMBEDDING_METHODS.filter((method) => embeddings.some((one) => one.method === method));
  const { fusions = [], keepFused = 0 } = study.embeddings?.select ?? {};
  const allSubsets = methods.reduce<EmbeddingMethod[][]>(
    (sets, method) => [...sets, ...sets.map((set) => [...set, method])],
    [[]],
  );
  const subsets = fusions.length > 0 ? allSubsets.filter(({ length }) => length > 1) : [];
  const fused = Math.min(keepFused, subsets.length * fusions.length);

  const classifiers: PlannedClassifier[] = [];
  for (const [
    index,
    { name, model: models, vectors = [], corpus, table, ...rest },
  ] of study.classifiers.entries()) {
    const place = ['classifiers', index];
    for (const model of models) {
      const kind = findKind(KINDS, model);
      if (!kind)
        throw source.unknown(
          [...place, 'model'],
          'model',
          model,
          KINDS.map((one) => one.name),
        );
      const schema = kind.options;
      for (const [key, isGiven] of Object.entries({ vectors: vectors.length > 0, corpus }))
        if (isGiven && !(key in schema.shape))
          throw source.refuse(
            [...place, key],
            `${model} takes no "${key}".`,
            `It is an option of ${kindsTaking(KINDS, key).join(', ')}.`,
          );
      const all = variants(
        source,
        place,
        { ...('normalize' in schema.shape && { normalize: study.normalize }), metric: study.metric, ...rest },
        {
          name: model,
          schema,
          own: ['name', 'model', 'vectors', 'corpus', 'table'],
          othersTaking: (option) => kindsTaking(KINDS, option),
        },
      );
      const choices = vectorChoices(source, [...place, 'vectors'], vectors, methods, fused);
      const entry = name ?? shortName(model);
      for (const choice of choices) {
        const over =
          typeof choice === 'number'
            ? [`fusion ${choice + 1}`]
            : choice.length > 0 && (!name || choices.length > 1)
              ? [choice.join(' + ')]
              : [];
        for (const { options, words } of all) {
          const own = [
            entry,
            ...(name && models.length > 1 ? [shortName(model)] : []),
            ...over,
            ...words,
          ].join(', ');
          if (classifiers.some((other) => other.name === own))
            throw source.refuse(place, `Two models are called "${own}".`, 'Give one a "name".');
          if (classifiers.length === MAX_MODELS)
            throw source.refuse(place, `A study may have ${MAX_MODELS} models at most.`);
          // Given vectors are all that a network reads, unless it names others to train.
          const readsOnlyGiven = vectors.length > 0 && 'embeddings' in schema.shape && !kind.composite;
          const planned = {
            name: own,
            entry,
            table: table ?? (all.length > 1 ? entry : undefined),
            options: { ...(readsOnlyGiven && { embeddings: [] }), ...options, model },
            vectors: choice,
            corpus,
          };
          refuseUnused(source, kind, planned, (key) => [...place, ...holderOf(rest, key), key]);
          classifiers.push(planned);
        }
      }
    }
  }
  const names = classifiers.flatMap(({ name, entry }) => [name, entry]);
  study.ensembles.forEach(({ name, members }, index) => {
    const bad = members.findIndex((member) => !names.includes(member));
    if (bad >= 0)
      throw source.unknown(['ensembles', index, 'members', bad], 'classifier', members[bad], names);
    if (names.includes(name) || study.ensembles.findIndex((other) => other.name === name) < index)
      throw source.refuse(['ensembles', index], `Two models are called "${name}".`);
  });
  return { study, embeddings, subsets, classifiers };
}
