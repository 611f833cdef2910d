// Makes a fresh clone ready: installs the locked packages if they have changed, then builds.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const getModifiedTime = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (getModifiedTime('node_modules/.package-lock.json') < getModifiedTime('package-lock.json')) {
  execSync('npm ci --include=dev', { stdio: 'inherit' });
}
await import('./build.ts');
