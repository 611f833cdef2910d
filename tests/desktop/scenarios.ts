// What a user does in the desktop app. It runs on Electron, and on Chromium standing in for it.
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test as base, expect, type Page } from '@playwright/test';
import { Ide, typeInto } from '../browser/ide.ts';
import { tryIde } from '../package/project.ts';
import { stillRunning, withPreviews } from './processes.ts';

export interface App {
  readonly page: Page;
  /** False if there is no such item, or it is disabled. */
  tryMenu(menu: string, label: string): Promise<boolean>;
  /** Sets what the user will pick in the native dialog. */
  willChoose(folder: string): Promise<void>;
  startAgain(folder: string): Promise<void>;
  backEnd(): Promise<number>;
  quit(): Promise<void>;
}

export const test = base.extend<{ home: string; launch: (...args: string[]) => Promise<App>; app: App; ide: Ide }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async home({}, use) {
    const home = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'sluice-')));
    await use(home);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  },
  app: async ({ launch }, use) => use(await launch()),
  async ide({ app, home }, use) {
    const ide = new Ide(app.page, home);
    await expect(ide.ledger).toContainText('400');
    await use(ide);
  },
});

const choose = (app: App, menu: string, label: string) => expect.poll(() => app.tryMenu(menu, label)).toBe(true);

function workspaceIn(home: string, name: string) {
  cpSync('samples/by-status', path.join(home, name, 'by-status'), { recursive: true });
  return path.join(home, name);
}

export function addScenarios(it: typeof test) {
  it('previews a script that needs late libraries', ({ ide }) => tryIde(ide));

  it('opens a log file from the menu', async ({ app, ide, home }) => {
    const file = path.join(home, 'picked.log');
    writeFileSync(file, 'one\ntwo\n');
    const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), choose(app, 'File', 'Open file')]);
    await chooser.setFiles(file);
    await expect(ide.button('Sample: picked.log')).toBeVisible();
  });

  it('opens the workspace that a second start names', async ({ app, ide, home }) => {
    await app.startAgain(workspaceIn(home, 'second'));
    await expect(ide.button('Workspace: second')).toBeVisible();
  });

  it('opens a workspace from the native dialog, and returns to it after a restart', async ({ app, ide, home }) => {
    await app.willChoose(workspaceIn(home, 'chosen'));
    await choose(app, 'File', 'Open a workspace');
    await expect(ide.ledger).toContainText('120');
    process.kill(await app.backEnd(), 'SIGKILL');
    await ide.button('Restart').click();
    await expect(ide.button('Workspace: chosen')).toBeVisible();
  });

  it('saves from the menu, but not behind a dialog', async ({ app, ide }) => {
    const saved = () => readFileSync(ide.file('access-log', 'rules.sls'), 'utf8');
    await typeInto(ide.rules, 'e_set("a", 1)');
    await choose(app, 'File', 'Save');
    await expect.poll(saved).toBe('e_set("a", 1)');

    await typeInto(ide.rules, 'e_set("b", 2)');
    await choose(app, 'File', 'Paste logs');
    await expect(app.page.getByRole('dialog')).toBeVisible();
    await choose(app, 'File', 'Save');
    await app.page.keyboard.press('Escape');
    await expect(app.page.getByRole('dialog')).toBeHidden();
    await choose(app, 'Rules', 'Comment or uncomment');
    await expect(ide.rules).toHaveText('# e_set("b", 2)');
    expect(saved()).toBe('e_set("a", 1)');
  });

  it('offers a restart when the back end dies, and keeps the draft', async ({ app, ide }) => {
    await typeInto(ide.rules, 'e_output("kept")');
    await expect(ide.tab('kept (400)')).toBeVisible();
    const running = withPreviews(await app.backEnd());
    process.kill(await app.backEnd(), 'SIGKILL');

    await expect(app.page.getByText('Sluice has stopped')).toBeVisible();
    expect(await app.tryMenu('File', 'Save')).toBe(false);
    await expect.poll(() => stillRunning(running)).toEqual([]);
    await ide.button('Restart').click();
    await expect(ide.tab('kept (400)')).toBeVisible();
  });

  it('names a folder that cannot be opened, and restarts without it', async ({ launch, home }) => {
    const missing = path.join(home, 'not here & #1');
    const ide = new Ide((await launch(missing)).page, home);
    await expect(ide.page.getByText('not here & #1: there is no such file or folder')).toBeVisible();
    await ide.button('Restart').click();
    await expect(ide.ledger).toContainText('400');
  });

  it('leaves no process and no spooled events on quit', async ({ app, ide: _previewing }) => {
    const running = withPreviews(await app.backEnd());
    const spool = stillRunning(running).flatMap(
      ({ command }) => /preview-child\.js"? \d+ "?([^"\r]+)/.exec(command)?.[1] ?? [],
    );
    expect(spool.map(existsSync)).toEqual([true]);
    await app.quit();
    await expect.poll(() => stillRunning(running)).toEqual([]);
    expect(spool.map(existsSync)).toEqual([false]);
  });
}
