import { execSync } from 'node:child_process';
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { formatLicences } from './licences.ts';
import { precompile } from './precompile.ts';

rmSync('dist', { recursive: true, force: true });

// Entries and chunks share one directory, so that any of them finds another by name.
await build({
  entryPoints: {
    index: 'engine/index.ts',
    sluice: 'app/start/sluice.ts',
    'runner-thread': 'app/start/runner-thread.ts',
    'job-child': 'app/start/job-child.ts',
    'preview-child': 'app/start/preview-child.ts',
    'orphan-watch': 'app/studio/preview/orphan-watch.ts',
    desktop: 'app/desktop/main.ts',
    'desktop-studio': 'app/desktop/studio.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node26',
  logLevel: 'warning',
});

await precompile();

// A sandboxed preload cannot be a module, or load a chunk.
await build({
  entryPoints: ['app/desktop/preload.ts'],
  outfile: 'dist/desktop-preload.cjs',
  bundle: true,
  external: ['electron'],
  format: 'cjs',
  logLevel: 'warning',
});

/** Returns the paths of the files that were bundled into the page. */
async function buildPage(format: 'esm' | 'iife', entryPoints: string[]): Promise<string[]> {
  const { metafile } = await build({
    entryPoints,
    outdir: 'dist/renderer',
    bundle: true,
    minify: true,
    metafile: true,
    loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
    format,
    target: 'esnext',
    logLevel: 'warning',
  });
  return Object.keys(metafile.inputs);
}

const bundled = await Promise.all([
  buildPage('esm', ['renderer/main.tsx', 'renderer/index.html', 'renderer/icon.svg']),
  // A page that is opened from disk cannot load a module.
  buildPage('iife', ['renderer/desktop/stopped.tsx', 'renderer/desktop/stopped.html']),
]);
writeFileSync('dist/renderer/licences.txt', formatLicences(bundled.flat()));
copyFileSync('build/icon.png', 'dist/icon.png');

execSync('npx tsc -p build/tsconfig.types.json', { stdio: 'inherit' });
