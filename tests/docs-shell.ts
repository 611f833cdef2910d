// Runs the manual's shell commands with bash, in a directory that holds the files that they name.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text as readText } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import type { Command } from 'commander';
import { expect } from 'vitest';
import { createProgram } from '../app/cli/program.ts';
import manifest from '../package.json' with { type: 'json' };
import { type Block, splitCommands } from './docs-pages.ts';
import { KEY, KEY_VARIABLES } from './service/serve.ts';
import { SLUICE } from './support/cli.ts';

/** These are given to the real option parser, and not run. */
const PARSED_ONLY = [
  // They need Kafka: tests/cluster runs them.
  /^sluice serve .*--kafka/,
  /^sluice attach /,
  // It opens a browser.
  /^sluice ide\b/,
  // It names the cloud.
  /^sluice connection add .*--region/,
  // It does not end.
  /^sluice .*--follow/,
];
/** It saves a key for the host, and does not contact it. */
const OFFLINE_WITH_ENDPOINT = /^sluice secret /;
const LOOPBACK_ADDRESS = /127\.0\.0\.1:\d+/g;

const RULES = 'e_if(e_search("status >= 500"), e_output("errors"))\n';
const OLD_RULES = RULES.replace('500', '400');
const JOB = `kind: transformation
name: my-job
source: { project: web, logstore: access }
targets:
  - { name: main, project: web, logstore: main }
  - { name: errors, project: web, logstore: errors }
`;
const TEST = 'cases:\n  - input: { status: 200 }\n    expect: [{ target: main, fields: { status: 200 } }]\n';

function writeFiles(directory: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    writeFileSync(path.join(directory, name), contents);
  }
}

export class DocsShell {
  readonly directory: string;
  readonly #address: string;

  /** `address` is that of a running service, which stands in for every service that the manual names. */
  constructor(directory: string, address: string) {
    this.directory = directory;
    this.#address = address;
  }

  /** Publishes `my-job` to the connection `production`, and then edits its rules. */
  async setUp(): Promise<void> {
    const accessLog = readFileSync('samples/access-log/samples/access.log');
    cpSync('samples', path.join(this.directory, 'samples'), { recursive: true });
    cpSync('samples/by-status', path.join(this.directory, 'jobs/by-status'), { recursive: true });
    writeFiles(this.directory, {
      'access.log': accessLog,
      'access.log.gz': gzipSync(accessLog),
      'access.yml': readFileSync('docs/access.sample.yml', 'utf8').replace(/\{ env: (\w+) \}/g, 'secret-of-$1'),
      'app.log': '2026-03-02 failed\n  at main\n2026-03-02 done\n',
      'events.jsonl': '{"status":503}\n',
      'rules.sls': RULES,
      'new.sls': RULES,
      'old.sls': OLD_RULES,
      'my-job/job.yml': JOB,
      'my-job/rules.sls': OLD_RULES,
      'my-job/samples/requests.jsonl': '{"status":404}\n',
      'my-job/tests/slow.yml': TEST,
      'node_modules/.keep': '',
    });
    symlinkSync(process.cwd(), path.join(this.directory, 'node_modules/sluice'));
    await this.run(`git init -q -b main && git add my-job &&
      git -c user.name=Test -c user.email=test@example.com commit -qm 'Add a job' &&
      sluice connection add production --endpoint http://${this.#address} &&
      sluice import web/access events.jsonl --to production --create &&
      sluice import web/access events.jsonl &&
      sluice publish my-job --to production --create`);
    writeFiles(this.directory, { 'my-job/rules.sls': RULES });
  }

  #spawn(script: string, sluiceBody: string) {
    const env = { ...process.env, ...KEY_VARIABLES, SLUICE_HOME: path.join(this.directory, '.home') };
    const preamble = `exec 2>&1; set -o pipefail; sluice() { ${sluiceBody}; }`;
    const child = spawn('bash', ['-c', `${preamble}\n${script}`], { cwd: this.directory, env });
    // For the commands that ask for a secret or a key pair. The others may exit without reading it.
    child.stdin.on('error', () => {}).end(`${KEY.id}\n${KEY.secret}\n`);
    return child;
  }

  /** Returns standard output and standard error together. */
  async run(script: string, expectedStatuses = [0]): Promise<string> {
    const child = this.#spawn(script, `"${process.execPath}" "${SLUICE}" "$@"`);
    const [output, [status]] = await Promise.all([readText(child.stdout), once(child, 'close')]);
    expect(expectedStatuses, `${script}\n${output}`).toContain(status);
    return output.trim();
  }

  /** Starts `sluice serve` on a free port, stops it, and returns the URL that it printed. */
  async #runService(script: string): Promise<string> {
    const child = this.#spawn(script, `exec "${process.execPath}" "${SLUICE}" "$@" --port 0`);
    const closed = once(child, 'close');
    const lines: string[] = [];
    for await (const line of createInterface(child.stdout)) {
      if (lines.push(line) && line.startsWith('http')) break;
    }
    child.stdout.resume();
    child.kill();
    await closed;
    expect(lines.at(-1), `${script}\n${lines.join('\n')}`).toMatch(/^https?:\/\//);
    return `${lines.at(-1)}`;
  }

  async runBlock(block: Block): Promise<void> {
    let exports = '';
    for (const { command, output } of splitCommands(block)) {
      if (command.startsWith('export ')) exports += `${command}\n`;
      else if (/^(npm|node) /.test(command)) checkProjectCommand(command);
      else if (PARSED_ONLY.some((pattern) => pattern.test(command))) await parseCommand(command);
      else {
        const advice = 'Add a command that cannot run on loopback to PARSED_ONLY';
        expect(command, advice).toMatch(/^(?:(?:echo|printf|cat) .*\| *)?sluice /);
        if (!OFFLINE_WITH_ENDPOINT.test(command))
          expect(command, advice).not.toMatch(/--(?:endpoint|host)[ =](?!(?:http:\/\/)?127\.0\.0\.1\b)/);
        const script = exports + command.replace(LOOPBACK_ADDRESS, this.#address);
        const actual = command.startsWith('sluice serve')
          ? await this.#runService(script)
          : // As diff(1) does, `sluice diff` exits 1 when it finds a difference.
            await this.run(script, command.startsWith('sluice diff') ? [0, 1] : [0]);
        const maskPorts = (text: string) => text.replace(LOOPBACK_ADDRESS, '127.0.0.1:PORT');
        if (output) expect(maskPorts(actual), command).toBe(maskPorts(output));
      }
    }
  }
}

/** These build or test the project itself, so the test only checks that their script exists. */
function checkProjectCommand(command: string): void {
  const [program, name] = command.replace(/^npm run /, 'npm ').split(/\s+/);
  if (program === 'node') expect(existsSync(name), command).toBe(true);
  else expect([...Object.keys(manifest.scripts), 'ci', 'install', 'link'], command).toContain(name);
}

function removeActions(command: Command): void {
  for (const subcommand of command.commands) removeActions(subcommand);
  if (command.commands.length === 0) command.action(() => {});
}

async function parseCommand(command: string): Promise<void> {
  const words = execFileSync('bash', ['-c', `sluice() { printf '%s\\0' "$@"; }\n${command}`], { encoding: 'utf8' });
  const program = createProgram();
  removeActions(program);
  await program.parseAsync(words.split('\0').slice(0, -1), { from: 'user' });
}

/** For a synopsis such as `sluice run RULES [--json]`: the subcommands and options that the program lacks. */
export function findUnknownWords(synopsis: string): string[] {
  let command = createProgram();
  const unknownWords: string[] = [];
  for (const word of synopsis.split(/[\s[\]=]+/).slice(1)) {
    if (word.startsWith('--')) {
      if (word !== '--help' && !command.options.some(({ long }) => long === word)) unknownWords.push(word);
    } else if (command.commands.length > 0 && /^[a-z]+$/.test(word)) {
      const subcommand = command.commands.find((candidate) => candidate.name() === word);
      if (subcommand) command = subcommand;
      else unknownWords.push(word);
    }
  }
  return unknownWords;
}
