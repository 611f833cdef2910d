import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, type Ide, typeInto } from '../browser/ide.ts';

export const newFolder = () => realpathSync(mkdtempSync(path.join(tmpdir(), 'sluice-package-')));

/** Runs a command as a user's shell would: without what `npm run` adds, by which it might find this checkout. */
export function shell(cwd: string, command: string) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
  );
  env.PATH = env.PATH?.split(path.delimiter)
    .filter((folder) => !folder.endsWith('.bin'))
    .join(path.delimiter);
  Object.assign(env, { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' });
  try {
    return execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** Makes a repository of the files as they are now, committed or not. */
export function freshClone(folder: string) {
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, path.join(folder, file));
  shell(folder, 'git init -q && git add -A');
  shell(folder, 'git -c user.name=user1 -c user.email=user1@example.com -c commit.gpgsign=false commit -qm All');
}

/** It needs libraries, and their data, that start-up does not load: uap-core, moment-timezone, jmespath, oniguruma-to-es. */
export const LATE = {
  rules: [
    'e_set("browser", dct_get(ua_parse_agent(v("agent")), "family"))',
    'e_set("local", dt_strftime(dt_fromtimestamp(0, tz="Asia/Shanghai"), "%H:%M"))',
    'e_set("picked", json_select(v("doc"), "a[1]"))',
    'e_regex("agent", r"(?>Fire)(?P<animal>[a-z]++)")',
    'e_drop_fields("agent", "doc")',
  ].join('\n'),
  event: { agent: 'Mozilla/5.0 (X11; Linux x86_64; rv:120.0) Gecko/20100101 Firefox/120.0', doc: '{"a": [5, 67]}' },
  fields: { browser: 'Firefox', local: '08:00', picked: '67', animal: 'fox' },
};

/** The sample jobs open, a preview runs, and so does a script that needs late libraries. */
export async function tryIde(ide: Ide) {
  await expect(ide.ledger).toContainText('400');
  await ide.pasteEvents([LATE.event]);
  await typeInto(ide.rules, LATE.rules);
  for (const name of Object.values(LATE.fields))
    await expect(ide.events.getByRole('gridcell', { name, exact: true })).toBeVisible();

  const licences = await (await fetch(new URL('/assets/licences.txt', ide.page.url()))).text();
  for (const name of [
    'sluice',
    'react-dom',
    '@codemirror/view',
    '@fontsource-variable/inter',
    '@fontsource-variable/jetbrains-mono',
  ])
    expect(licences).toMatch(new RegExp(`^${name} \\d`, 'm'));
  expect(licences).toContain('SIL OPEN FONT LICENSE');
}
