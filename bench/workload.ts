import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync } from 'node:fs';
import path from 'node:path';

export const OWN_WORKLOADS = 'bench/workloads';
const PEERS = 'bench/peers';

export interface Workload {
  readonly name: string;
  readonly rules: string;
  /** The same job for the peers, where there is one. */
  readonly vrl: string | undefined;
  readonly javascript: string | undefined;
  /** Writes lines to standard output, given the workload's name and their number. */
  readonly generator: string;
}

/** A workload for each `.sls` script in the folder, or for those named. */
export function workloadsIn(folder: string, only?: readonly string[]): Workload[] {
  const names = readdirSync(folder).flatMap((file) => (file.endsWith('.sls') ? path.basename(file, '.sls') : []));
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown || !names.length) throw new Error(`${folder} has no ${unknown ?? '*'}.sls.`);
  const find = (file: string, elsewhere: string) =>
    [path.join(folder, file), path.join(elsewhere, file)].find((candidate) => existsSync(candidate));
  const generator = ['make-logs.ts', 'make-logs.mjs']
    .map((file) => find(file, path.join(folder, '../tools')))
    .find(Boolean);
  if (!generator)
    throw new Error(`There is no make-logs.ts or make-logs.mjs in ${folder}, or in a folder "tools" beside it.`);
  return (only ?? names).map((name) => ({
    name,
    rules: path.join(folder, `${name}.sls`),
    vrl: find(`${name}.vrl`, PEERS),
    javascript: find(`${name}.js`, PEERS),
    generator,
  }));
}

export function writeInput({ name, generator }: Workload, lines: number, file: string): void {
  const out = openSync(file, 'w');
  execFileSync(process.execPath, [generator, name, String(lines)], { stdio: ['ignore', out, 'inherit'] });
  closeSync(out);
}
