import { createRequire } from 'node:module';
import type * as Exports from './script.ts';

const require = createRequire(import.meta.url);
// To import these would load all that they otherwise load late.
const { existsSync, readFileSync, writeFileSync }: typeof import('node:fs') = require('node:fs');
const { Script }: typeof import('node:vm') = require('node:vm');

const SCRIPT = `${import.meta.dirname}/precompiled.js`;
/** V8 compiles a function when it is first called, so a cache is saved only after the process has done some work. */
const SAVE_DELAY_MS = 2000;

type Load = (name: string) => unknown;
type Chunk = (module: { exports: object }, require: Load, importMeta: ImportMeta, importModule: Load) => void;

/** Gives a `require` that finds these chunks by their names, and packages as usual. */
function linked(chunks: Readonly<Record<string, Chunk>>): Load {
  const loaded = new Map<string, object>();
  const importModule: Load = async (name) => (Object.hasOwn(chunks, name) ? load(name) : import(name));
  const load: Load = (name) => {
    if (!Object.hasOwn(chunks, name)) return require(name);
    if (!loaded.has(name)) {
      const module = { exports: {} };
      chunks[name]?.(module, load, import.meta, importModule);
      // The exports come as getters, which V8 cannot take for constants.
      loaded.set(name, { ...module.exports });
    }
    return loaded.get(name);
  };
  return load;
}

/** V8 checks only the length of a script, and not every difference between runtimes, so the name identifies both. */
function getCacheName(source: string): string {
  const buildId = source.slice('//'.length, source.indexOf('\n'));
  return `precompiled-${buildId}-${process.version}-${process.versions.v8}-${process.platform}-${process.arch}.cache`;
}

/**
 * Loads Sluice as one script, with the bytecode that V8 made for it during the build. That starts in half the time of
 * modules, and runs a tenth faster, as V8 cannot take imports for constants. `build/precompile.ts` makes both files.
 * @param cacheDirectory Where to keep a cache if the build's does not fit this runtime, as under Electron.
 */
export function loadPrecompiled(cacheDirectory?: string): typeof Exports {
  const source = readFileSync(SCRIPT, 'utf8');
  const cacheName = getCacheName(source);
  const builtCache = `${import.meta.dirname}/${cacheName}`;
  const cacheFile = cacheDirectory && !existsSync(builtCache) ? `${cacheDirectory}/${cacheName}` : builtCache;
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  const script = new Script(source, { filename: SCRIPT, cachedData });
  if (process.env.SLUICE_SAVE_CODE_CACHE)
    process.on('exit', () => writeFileSync(builtCache, script.createCachedData()));
  if (cacheFile !== builtCache && (!cachedData || script.cachedDataRejected)) {
    const save = async () => (await import('./code-cache.ts')).saveCodeCache(cacheFile, script.createCachedData());
    // Without a cache, the next start is only slower.
    setTimeout(() => save().catch(() => {}), SAVE_DELAY_MS).unref();
  }
  return linked(script.runInThisContext())('./script.js') as typeof Exports;
}
