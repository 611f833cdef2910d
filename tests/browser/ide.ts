import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { test as base, expect, type Locator, type Page } from '@playwright/test';

/** Longer text is inserted at once, as a paste would. */
const MAX_TYPED_LENGTH = 60;

/** Clicks `field` unless it has the focus, selects its contents and types over them. */
export async function typeInto(field: Locator, text: string) {
  await selectContents(field);
  const { keyboard } = field.page();
  if (text === '') await keyboard.press('Delete');
  else if (text.length > MAX_TYPED_LENGTH || text.includes('\n')) await keyboard.insertText(text);
  else await keyboard.type(text);
}

/** Like `typeInto`, in one edit: the editor closes no brackets, and the preview runs once. */
export async function pasteInto(field: Locator, text: string) {
  await selectContents(field);
  const { keyboard } = field.page();
  await (text === '' ? keyboard.press('Delete') : keyboard.insertText(text));
}

async function selectContents(field: Locator) {
  if (!(await field.evaluate((element) => element === document.activeElement))) await field.click();
  const isMac = await field.evaluate(() => navigator.platform.startsWith('Mac'));
  await field.page().keyboard.press(isMac ? 'Meta+a' : 'Control+a');
}

/** The IDE as a user meets it: the built `sluice ide`, on a new per-user folder. */
export class Ide {
  /** False once the test has stopped the studio. */
  running = false;
  #stop = async (_signal?: NodeJS.Signals) => {};
  readonly page: Page;
  readonly home: string;
  readonly program: string;

  constructor(page: Page, home: string, program = 'dist/sluice.js') {
    this.page = page;
    this.home = home;
    this.program = program;
  }

  get rules() {
    return this.page.getByRole('textbox', { name: 'Rules' });
  }
  get events() {
    return this.page.getByRole('grid', { name: 'Events' });
  }
  get event() {
    return this.page.getByRole('region', { name: 'Selected event' });
  }
  get ledger() {
    return this.page.getByTestId('ledger');
  }

  tab(name: string) {
    return this.page.getByRole('tab', { name, exact: true });
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name });
  }

  /** A path in the workspace. */
  file(...parts: string[]) {
    return path.join(this.home, 'workspace', ...parts);
  }

  /** Stops the last one first. The port is a new one each time. */
  async launch(...args: string[]) {
    await this.page.goto('about:blank');
    await this.stop();
    const studio = spawn(process.execPath, [this.program, 'ide', ...args, '--port', '0', '--no-open'], {
      env: { ...process.env, SLUICE_HOME: this.home },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const ended = once(studio, 'exit');
    this.#stop = async (signal) => {
      this.running = false;
      studio.kill(signal);
      await ended;
    };
    const [url] = await once(createInterface(studio.stdout), 'line');
    this.running = true;
    await this.page.goto(url);
  }

  stop(signal?: NodeJS.Signals) {
    return this.#stop(signal);
  }

  /** Runs the palette's best match. */
  async command(words: string) {
    await this.page.keyboard.press('ControlOrMeta+Shift+P');
    await expect(this.page.getByRole('combobox', { name: 'Commands' })).toBeFocused();
    await this.page.keyboard.type(words);
    await this.page.keyboard.press('Enter');
  }

  async pasteLogs(text: string) {
    await this.button('Paste logs').click();
    const box = this.page.getByRole('textbox', { name: 'Raw logs' });
    await expect(box).toBeFocused();
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press('Control+Enter');
    await expect(box).toBeHidden();
  }

  pasteEvents(events: object[]) {
    return this.pasteLogs(events.map((event) => JSON.stringify(event)).join('\n'));
  }

  async openFile(file: string) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.button('Open file').click()]);
    await chooser.setFiles(file);
  }

  async tail(glob: string, from: 'start' | 'end' = 'start') {
    await this.button('Tail files').click();
    await typeInto(this.page.getByRole('textbox', { name: 'File or glob' }), glob);
    await this.page.getByRole('combobox', { name: 'Begin with' }).selectOption(from);
    await this.page.getByRole('dialog').getByRole('button', { name: 'Start' }).click();
  }

  /** Replaces the rules, a key at a time. */
  async typeRules(text: string) {
    await this.rules.press('ControlOrMeta+a');
    await this.rules.press('Delete');
    await this.rules.pressSequentially(text);
  }
}

/** Runs in the page. Logs an error for a dialog that opens with the focus past its fields, or on an action's button. */
function monitorDialogFocus() {
  const { showModal } = HTMLDialogElement.prototype;
  HTMLDialogElement.prototype.showModal = function () {
    showModal.call(this);
    queueMicrotask(() => {
      const focused = document.activeElement;
      if (!this.open || !focused) return;
      const fieldSelector = ':is(input, textarea, select):enabled';
      const isSafe =
        !focused.matches('button') || /^(Cancel|Close|Decide later|Keep editing|Insert)$/.test(focused.textContent);
      const isExpected = this.querySelector(fieldSelector) ? focused.matches(fieldSelector) : isSafe;
      if (!isExpected || !this.contains(focused))
        console.error(`A dialog opened with the focus on ${focused.outerHTML}`);
    });
  };
}

/** Any uncaught error, breach of the page's security policy or misplaced initial focus fails the test. */
export const test = base.extend<{ ide: Ide }>({
  async ide({ page }, use) {
    const ide = new Ide(page, await mkdtemp(path.join(tmpdir(), 'sluice-')));
    const faults: string[] = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (message) => {
      // When a test stops the studio, the socket fails, and so does any font or script that is still on its way.
      const expected = ide.running ? /^WebSocket/ : /^WebSocket|net::ERR_/;
      if (message.type() === 'error' && !expected.test(message.text())) faults.push(message.text());
    });
    await page.addInitScript(monitorDialogFocus);
    try {
      await ide.launch();
      await use(ide);
      expect(faults).toEqual([]);
    } finally {
      await ide.stop();
      await rm(ide.home, { recursive: true, force: true });
    }
  },
});

export { expect };
