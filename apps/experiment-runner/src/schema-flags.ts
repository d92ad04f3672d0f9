import { describeOptions, type OptionFacts, type OptionSource } from '@covtinet/classifiers-core/reference';
import { Option, type Command } from 'commander';
import { names, number, numbers, repeated } from './flags.js';

const PARSERS = { number, numbers, names, repeated, text: (value: string) => value };

function flagsOf({ flag, form, placeholder, help, canBeOff }: OptionFacts): Option[] {
  if (form !== 'switch')
    return [
      new Option(`${flag} <${placeholder}>`, help).argParser(PARSERS[form] as (value: string) => unknown),
    ];
  return [
    new Option(flag, help),
    ...(canBeOff ? [new Option(flag.replace('--', '--no-'), `turn ${flag} off`)] : []),
  ];
}

/** Gives a command a flag for each option of these schemas, under a heading that says which of them take it. */
export function addSchemaFlags(command: Command, sources: readonly OptionSource[]): void {
  for (const facts of describeOptions(sources).filter(({ libraryOnly }) => !libraryOnly)) {
    if (sources.length > 1) command.optionsGroup(`For ${facts.takers}:`);
    for (const option of flagsOf(facts)) command.addOption(option);
  }
}
