import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, type Ide, typeInto } from './ide.ts';

/** 2024-05-06 07:00:00 */
const FIRST_TIME = 1714978800;

/** A request a second. Of every ten, six are GET, three POST and one PUT; one in 25 has status 500. */
export function requests(count: number) {
  const lines = Array.from({ length: count }, (_, n) => ({
    __time__: `${FIRST_TIME + n}`,
    id: `r${n}`,
    method: n % 10 < 6 ? 'GET' : n % 10 < 9 ? 'POST' : 'PUT',
    path: `/books/${(n * 37) % 101}`,
    status: n % 25 ? '200' : '500',
    ms: `${5 + ((n * n) % 97) + Math.round(40 * Math.sin(n / 200) ** 2)}`,
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** The Stores section and a logstore's page. */
export class StoreScreen {
  readonly ide: Ide;

  constructor(ide: Ide) {
    this.ide = ide;
  }

  get page() {
    return this.ide.page;
  }
  get dialog() {
    return this.page.getByRole('dialog');
  }
  get editor() {
    return this.page.getByRole('textbox', { name: 'Query' });
  }
  get table() {
    return this.page.getByRole('table', { name: 'Results' });
  }
  get rows() {
    return this.table.locator('tbody tr');
  }
  get results() {
    return this.page.getByRole('region', { name: 'Results' });
  }
  get imports() {
    return this.page.getByRole('list', { name: 'Imports' });
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** `of` is a connection, or a path such as Local/web/access. */
  async act(of: string, action: string) {
    await this.button(`Actions for ${of}`).click();
    await this.page.getByRole('menuitem', { name: action }).click();
  }

  /** Fills in the open dialog, and presses its button. */
  async submit(button: string, fields: Record<string, string> = {}) {
    for (const [label, value] of Object.entries(fields))
      await typeInto(this.dialog.getByLabel(label, { exact: true }), value);
    await this.dialog.getByRole('button', { name: button, exact: true }).click();
  }

  async createLogstore(connection = 'Local') {
    await this.act(connection, 'New logstore');
    await this.submit('Create', { Project: 'web', Logstore: 'access' });
    await expect(this.page.getByText('This logstore is empty')).toBeVisible();
  }

  async importFile(name: string, contents: string | Buffer) {
    const file = path.join(this.ide.home, name);
    await writeFile(file, contents);
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.button('Import a file').click()]);
    await chooser.setFiles(file);
    await this.submit('Import');
  }

  /** Makes web/access, with 1,500 requests. */
  async fill(connection?: string) {
    await this.createLogstore(connection);
    await this.importFile('requests.jsonl', requests(1500));
    await expect(this.imports).toContainText('Imported requests.jsonl 1,500 events written');
    await expect(this.results).toContainText('1–100 of 1,500');
  }

  async query(text: string) {
    await typeInto(this.editor, text);
    await this.editor.press('ControlOrMeta+Enter');
  }

  /** Counts the requests of `fill` by method, and reads the counts off a bar chart. */
  async chartMethods() {
    await this.query('* | SELECT Method, COUNT(*) as number GROUP BY Method ORDER BY number DESC');
    await expect(this.rows).toHaveText([/GET\s*900/, /POST\s*450/, /PUT\s*150/]);
    await this.button('Bar').click();
    const bars = this.page.getByRole('img', { name: /^Bar chart of number by method$/i }).locator('.chart-bar');
    await expect(bars).toHaveCount(3);
    const heights = await bars.evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().height));
    expect(heights.map((height) => Math.round(height / heights[2]))).toEqual([6, 3, 1]);
  }
}
