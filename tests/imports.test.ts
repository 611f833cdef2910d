import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';

/** A folder imports only from those before it. */
const ENGINE_ORDER = [
  'python',
  'runtime',
  'input',
  'functions',
  'language',
  'runner',
  'preview',
  'schedule',
  'workspace',
  'protocol',
  'access',
  'store',
  'query',
  'remote',
  'resources',
  'jobs',
  'publish',
];

function importsUnder(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /(?<!\.test)\.tsx?$/.test(file),
  );
  return files.flatMap((name) => {
    const file = path.posix.join(folder, name.replaceAll('\\', '/'));
    const found = readFileSync(file, 'utf8').matchAll(
      /^(?:import|export)( type)?\b[^;']*?(?:from |^import )'([^']+)'|\bimport\('([^']+)'\)/gm,
    );
    return Array.from(found, ([, type, fixed, late]) => {
      const specifier = fixed ?? late;
      const target = specifier.startsWith('.') ? path.posix.join(path.posix.dirname(file), specifier) : specifier;
      return { file, target, typesOnly: Boolean(type) };
    });
  });
}

describe('imports', () => {
  it('knows every engine folder', () => {
    const folders = readdirSync('engine', { withFileTypes: true }).filter((entry) => entry.isDirectory());
    expect(folders.map(({ name }) => name).sort()).toEqual(ENGINE_ORDER.toSorted());
  });

  it.each(ENGINE_ORDER)('engine/%s takes only from the folders above it', (folder) => {
    const allowed = ENGINE_ORDER.slice(0, ENGINE_ORDER.indexOf(folder) + 1);
    const inEngine = importsUnder(`engine/${folder}`).filter(({ target }) => target.startsWith('engine/'));
    expect(inEngine).not.toEqual([]);
    expect(inEngine.filter(({ target }) => !allowed.includes(target.split('/')[1]))).toEqual([]);
  });

  it('the engine has no window, screen or server', () => {
    const foreign = /^(app|renderer|tests|electron|react|react-dom|fastify|ws|node:https?|@codemirror)(\/|$)/;
    expect(importsUnder('engine').filter(({ target, typesOnly }) => !typesOnly && foreign.test(target))).toEqual([]);
  });

  it('the renderer takes only types from the engine and the programs', () => {
    const outside = importsUnder('renderer').filter(({ target }) => /^(engine|app)\/|^node:/.test(target));
    expect(outside).not.toEqual([]);
    expect(outside.filter(({ typesOnly }) => !typesOnly)).toEqual([]);
  });
});
