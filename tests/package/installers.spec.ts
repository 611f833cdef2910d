import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { build, Platform } from 'electron-builder';
import { newFolder } from './project.ts';

/** Returns what electron-builder would give the tool that makes the installer, without running that tool. */
async function getInstallerOptions(target: string) {
  const root = newFolder();
  const prepackaged = path.join(root, 'unpacked');
  mkdirSync(path.join(prepackaged, 'resources'), { recursive: true });
  let captured: unknown;
  try {
    await build({
      targets: Platform.LINUX.createTarget(target),
      prepackaged,
      publish: 'never',
      config: { directories: { output: root } },
      effectiveOptionComputed: async (options) => {
        captured = Array.isArray(options) ? { args: options[0], desktop: readFileSync(options[1], 'utf8') } : options;
        return true;
      },
    });
    return captured;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

test.skip(process.platform !== 'linux', 'These installers are built on Linux.');

test("the deb does not have the name of Debian's own sluice package", async () => {
  const { args, desktop } = await getInstallerOptions('deb');
  expect(args[args.indexOf('--name') + 1]).toBe('sluice-ide');
  expect(desktop).toMatch(/^Exec=\/opt\/Sluice\/sluice-ide %U$/m);
});

test("the AppImage's desktop entry keeps the sandbox", async () => {
  const { desktop } = await getInstallerOptions('AppImage');
  expect(desktop).toMatch(/^Exec=AppRun %U$/m);
});
