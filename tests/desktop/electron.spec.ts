import { spawnSync } from 'node:child_process';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { _electron, type ElectronApplication, expect } from '@playwright/test';
import { addScenarios, test as base } from './scenarios.ts';

/** The app that `npm run dist` packed, or else the binary that `npm start` fetched. Nothing is fetched here. */
function findApp(): string[] {
  const packed = globSync(
    ['linux*-unpacked/sluice-ide', 'mac*/Sluice.app/Contents/MacOS/Sluice', 'win*-unpacked/Sluice.exe'],
    { cwd: 'release' },
  );
  if (packed.length > 0) return [path.resolve('release', packed[0])];
  if (!existsSync('node_modules/electron/path.txt')) return [];
  const binary = readFileSync('node_modules/electron/path.txt', 'utf8');
  return [path.resolve('node_modules/electron/dist', binary), path.resolve('dist/desktop.js')];
}

const [executablePath, ...script] = findApp();
let electron: ElectronApplication;

const test = base.extend({
  async launch({ home }, use) {
    const env = { ...process.env, SLUICE_HOME: home };
    await use(async (...args) => {
      if (!executablePath) throw new Error('Run `npm run dist` first.');
      electron = await _electron.launch({ executablePath, args: [...script, ...args], env });
      return {
        page: await electron.firstWindow(),
        tryMenu: (menu, label) =>
          electron.evaluate(
            async ({ BrowserWindow, Menu }, [menu, label]) => {
              const top = Menu.getApplicationMenu()?.items.find((top) => top.label === `&${menu}`);
              const item = top?.submenu?.items.find((item) => item.label === label);
              if (item?.enabled) item.click();
              // A round trip behind the order, so that the test's next key cannot overtake it.
              if (item?.enabled) await BrowserWindow.getAllWindows()[0]?.webContents.executeJavaScript('0');
              return Boolean(item?.enabled);
            },
            [menu, label],
          ),
        willChoose: (folder) =>
          electron.evaluate(({ dialog }, folder) => {
            dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
          }, folder),
        async startAgain(folder) {
          const second = spawnSync(executablePath, ['--no-sandbox', ...script, folder], { env, timeout: 30_000 });
          expect([second.error, second.status]).toEqual([undefined, 0]);
        },
        backEnd: () =>
          electron.evaluate(({ app }) => app.getAppMetrics().find(({ name }) => name === 'Sluice studio').pid),
        quit: () => electron.close(),
      };
    });
    await electron?.close();
  },
});

test.skip(!executablePath && !process.env.SLUICE_REQUIRE_ELECTRON, "Electron's binary is absent.");

addScenarios(test);

test('the page has the bridge and nothing of Node', async ({ ide }) => {
  const found = await ide.page.evaluate('[typeof require, typeof process, Object.keys(sluiceDesktop)]');
  expect(found).toEqual(['undefined', 'undefined', ['ask', 'obey']]);
});

test('remembers the window, on a screen that exists', async ({ launch, home }) => {
  const bounds = () => electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
  const first = await launch();
  const area = await electron.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea);
  const moved = { x: area.x + 20, y: area.y + 10, width: 920, height: 580 };
  await electron.evaluate(({ BrowserWindow }, moved) => {
    const [window] = BrowserWindow.getAllWindows();
    window.unmaximize();
    window.setBounds(moved);
  }, moved);
  await expect.poll(bounds).toEqual(moved);
  await first.quit();

  const second = await launch();
  await expect.poll(bounds).toEqual(moved);
  await second.quit();

  writeFileSync(
    path.join(home, 'desktop', 'window.json'),
    JSON.stringify({ bounds: { ...moved, x: 90_000 }, maximized: false }),
  );
  await launch();
  await expect.poll(bounds).toMatchObject({ x: area.x + Math.floor((area.width - moved.width) / 2) });
});
