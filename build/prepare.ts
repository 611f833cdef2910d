// npm runs this after every install in a clone, where a build would be wasted: `npm test` and `npm start` make their
// own. Only when it packs the directory (`npm pack`, `npm publish`, an install from git) does it say where that is from.
import { env } from 'node:process';

if (env.npm_package_resolved) {
  // The install that setup.ts may run is a plain one, in this directory.
  for (const name of ['npm_package_resolved', 'npm_config_global', 'npm_config_dry_run']) delete env[name];
  await import('./setup.ts');
}
