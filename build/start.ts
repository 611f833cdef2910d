// `npm start`: opens the desktop app or, where Electron cannot start, serves the same IDE to a browser.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const DOWNLOAD_MILLISECONDS = 120_000;
/** A failure sooner than this is a failure to start. */
const START_MILLISECONDS = 15_000;

const args = process.argv.slice(2);
const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Electron's package fetches its binary when it is first loaded. */
function findElectron(): string | undefined {
  const require = createRequire(import.meta.url);
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync('node_modules/electron/path.txt')) {
    console.error('Fetching Electron…');
    const install = [require.resolve('electron/install.js')];
    if (spawnSync(process.execPath, install, { timeout: DOWNLOAD_MILLISECONDS }).status !== 0) return undefined;
  }
  const binary = String(require('electron'));
  return existsSync(binary) ? binary : undefined;
}

/** Runs the app to its end, or says why it cannot start. */
function runDesktop(): string {
  if (!hasDisplay) return 'there is no display';
  const binary = findElectron();
  if (!binary) return 'its binary could not be fetched';
  const began = Date.now();
  const { status, signal, error } = spawnSync(binary, ['dist/desktop.js', ...args], { stdio: 'inherit' });
  if (status === 0 || signal === 'SIGINT' || Date.now() - began > START_MILLISECONDS) process.exit(status ?? 1);
  return error?.message ?? `it ended with ${signal ?? `status ${status}`}`;
}

console.error(`Electron cannot start (${runDesktop()}), so the IDE is served to a browser.`);
process.argv.splice(2, args.length, 'ide', ...args, ...(hasDisplay ? [] : ['--no-open']));
await import(pathToFileURL('dist/sluice.js').href);
