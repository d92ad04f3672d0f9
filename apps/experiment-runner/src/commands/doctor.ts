import type { EngineCheck } from '@covtinet/tensor';
import type { Command } from 'commander';
import { addFlags } from '../flags.js';
import { control, print, printJson } from '../terminal.js';

function describe({ backend, device, chosen, gflops, problem, remedy }: EngineCheck): string {
  const state = problem
    ? `no. ${problem} ${remedy}`
    : `yes, ${Math.round(gflops!)} GFLOP/s${chosen ? '; auto takes it' : ''}`;
  return `${`${backend} on ${device}:`.padEnd(16)}${state}`;
}

export function register(program: Command): void {
  const command = program
    .command('doctor')
    .description('show which back ends and devices work here')
    .option('--install', 'first download the GPU libraries that a default install leaves out');
  addFlags(command, 'json').action(async ({ install, json }: { install?: boolean; json?: boolean }) => {
    const { checkEngines, installGpuLibraries } = await import('@covtinet/tensor');
    if (install) await installGpuLibraries(control());
    const engines = await checkEngines();
    await (json ? printJson({ engines }) : print(engines.map(describe).join('\n')));
  });
}
