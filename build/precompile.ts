// Makes what app/start/precompiled.ts loads.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { build, type CommonOptions, type OutputFile, type Plugin, transform } from 'esbuild';
import { formatLicences } from './licences.ts';

/** The packages that nearly every start loads. The others stay in node_modules. */
const BUNDLED = /^(birpc|commander|@lezer\/\w+|@exodus\/bytes|@noble\/hashes|fastest-levenshtein)(\/|$)/;

const externalizeUnbundled: Plugin = {
  name: 'externalize-unbundled',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^.]/ }, ({ path }) => (BUNDLED.test(path) ? null : { external: true })),
};

const NODE_OPTIONS: CommonOptions = { platform: 'node', target: 'node26', logLevel: 'warning' };

/**
 * A function for each chunk. A single bundle would set the constants of all that loads late by assignment, and V8 then
 * takes them for variables, which makes the engine slower.
 */
async function wrapChunk(chunk: OutputFile): Promise<string> {
  const { code } = await transform(chunk.text, {
    ...NODE_OPTIONS,
    format: 'cjs',
    // This name keeps Node's meaning of a default import.
    sourcefile: 'chunk.mjs',
    minifyWhitespace: true,
    lineLimit: 200,
    define: { 'import.meta': 'importMeta' },
  });
  // A script that comes from a code cache cannot import by itself.
  const body = code.replace(/\bimport\((?=\s*")/g, 'importModule(');
  return `"./${path.basename(chunk.path)}"(module, require, importMeta, importModule) {${body}}`;
}

export async function precompile(): Promise<void> {
  const { outputFiles, metafile } = await build({
    ...NODE_OPTIONS,
    entryPoints: ['./app/start/script.ts'],
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    write: false,
    metafile: true,
    plugins: [externalizeUnbundled],
  });
  const source = `"use strict";({${await Promise.all(outputFiles.map(wrapChunk))}})`;
  // The first line identifies the build in the names of code caches.
  writeFileSync('dist/precompiled.js', `//${hash('sha256', source).slice(0, 16)}\n${source}`);
  writeFileSync('dist/precompiled-licences.txt', formatLicences(Object.keys(metafile.inputs)));

  // V8 compiles a function when it is first called, so the cache is taken after a typical run.
  const job = 'samples/access-log';
  execFileSync(process.execPath, ['dist/sluice.js', 'run', `${job}/rules.sls`, `${job}/samples/access.log`], {
    env: { ...process.env, SLUICE_SAVE_CODE_CACHE: '1' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
}
