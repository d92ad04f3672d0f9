// What the kinds' schemas say of their options, for flags, help and the reference.
import { z } from 'zod';

export interface OptionSource {
  name: string;
  options: z.ZodObject;
}

export interface OptionFacts {
  name: string;
  flag: string;
  /** How its flag is written: alone, with a value, with a list joined by commas, or once for each item. */
  form: 'switch' | 'number' | 'text' | 'numbers' | 'names' | 'repeated';
  placeholder: string;
  /** Whether it is a switch that is on for some kind. */
  canBeOff: boolean;
  libraryOnly: boolean;
  /** What it does, with the values that it may take. */
  meaning: string;
  /** Its default in words, for each kind where they differ. */
  defaults: string;
  help: string;
  /** The kinds that take it, in words. */
  takers: string;
}

/** The schema inside any defaults and transforms. Of several forms it is the first. */
function coreOf(option: z.ZodType): z.ZodType {
  if (option instanceof z.ZodDefault || option instanceof z.ZodOptional)
    return coreOf(option.unwrap() as z.ZodType);
  if (option instanceof z.ZodPipe) return coreOf(option.in as z.ZodType);
  return option instanceof z.ZodUnion ? coreOf(option.options[0] as z.ZodType) : option;
}

function metaOf(option: z.ZodType): z.GlobalMeta {
  const isWrapper = option instanceof z.ZodDefault || option instanceof z.ZodOptional;
  return { ...(isWrapper && metaOf(option.unwrap() as z.ZodType)), ...option.meta() };
}

function formOf(option: z.ZodType): OptionFacts['form'] {
  const core = coreOf(option);
  if (metaOf(option).repeatable) return 'repeated';
  if (core instanceof z.ZodArray) return core.element instanceof z.ZodNumber ? 'numbers' : 'names';
  if (core instanceof z.ZodTuple) return 'numbers';
  return core instanceof z.ZodBoolean ? 'switch' : core instanceof z.ZodNumber ? 'number' : 'text';
}

function choicesOf(option: z.ZodType): string {
  const core = coreOf(option);
  if (core instanceof z.ZodEnum) return `: ${core.options.join(', ')}`;
  return core instanceof z.ZodArray && core.element instanceof z.ZodEnum
    ? `: any of ${core.element.options.join()}`
    : '';
}

function defaultOf(option: z.ZodType): string {
  const value = metaOf(option).usual ?? option.safeParse(undefined).data ?? '';
  return value === true ? 'on' : value === false ? 'off' : String(value);
}

/** The commonest default, then the others with their kinds. */
function defaultsOf(uses: { kind: string; option: z.ZodType }[]): string {
  const stated = uses.filter(({ option }) => defaultOf(option) !== '');
  const [usual, ...others] = [...Map.groupBy(stated, ({ option }) => defaultOf(option))].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  return [
    usual?.[0] ?? '',
    ...others.map(([value, own]) => `for ${own.map(({ kind }) => kind).join(', ')}: ${value}`),
  ].join('; ');
}

const PLACEHOLDERS = {
  switch: '',
  number: 'n',
  text: 'name',
  numbers: 'list',
  names: 'list',
  repeated: 'value',
};

/** Every option of some kinds, once. Those that the same kinds take stand together. */
export function describeOptions(sources: readonly OptionSource[]): OptionFacts[] {
  const all = sources.flatMap(({ name: kind, options }) =>
    Object.entries(options.shape).map(([name, option]) => ({
      kind: kind.replace(/<.*/, ''),
      name,
      option: option as z.ZodType,
    })),
  );
  const facts = [...Map.groupBy(all, ({ name }) => name)].map(([name, uses]): OptionFacts => {
    const [{ option }] = uses;
    const { description = '', placeholder, libraryOnly = false } = metaOf(option);
    const form = formOf(option);
    const meaning = `${description}${choicesOf(option)}${form === 'repeated' ? '; repeatable' : ''}`;
    const defaults = defaultsOf(uses);
    return {
      name,
      flag: `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
      form,
      placeholder: placeholder ?? PLACEHOLDERS[form],
      canBeOff: uses.some((use) => defaultOf(use.option) === 'on'),
      libraryOnly,
      meaning,
      defaults,
      help: ['', 'off'].includes(defaults) ? meaning : `${meaning} (default: ${defaults})`,
      takers: uses.length === sources.length ? 'every model' : uses.map(({ kind }) => kind).join(', '),
    };
  });
  return [...Map.groupBy(facts, ({ takers }) => takers).values()].flat();
}
