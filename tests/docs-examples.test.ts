// Runs the examples of README.md and docs/*.md. A block that no runner accepts fails.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runInThisContext } from 'node:vm';
import { parser as pythonParser } from '@lezer/python';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse as parseYaml, stringify as stringifyYaml } from 'yaml';
import { parseAccessFile } from '../engine/access/file-format.ts';
import { compile } from '../engine/index.ts';
import { EventDecoder } from '../engine/store/kafka/events.ts';
import { parseDefinition } from '../engine/workspace/definition.ts';
import { type Block, PAGES, readBlocks, readCodeSpans, readFirstColumn } from './docs-pages.ts';
import { DocsShell, findUnknownWords } from './docs-shell.ts';
import { sls } from './service/sdk.ts';
import { KEY, sharedService } from './service/serve.ts';
import { folderWith, jsonLines, sluice } from './support/cli.ts';
import { previewOf } from './support/preview.ts';
import { queriedStore } from './support/queries.ts';
import { ALL_TIME, logOf } from './support/store.ts';

/** `docs.test.ts` holds this page equal to the declarations, whose examples `engine/functions/examples.test.ts` runs. */
const GENERATED_PAGE = 'docs/functions.md';
const pages = PAGES.filter((page) => page !== GENERATED_PAGE);
const blocks = pages.flatMap(readBlocks);

const service = sharedService();
let shell: DocsShell;
beforeAll(async () => {
  shell = new DocsShell(mkdtempSync(path.join(tmpdir(), 'sluice-docs-')), service.address);
  await shell.setUp();
  return () => rmSync(shell.directory, { recursive: true, force: true });
}, 120_000);

const EVENT = { method: 'GET', status: '503', uri: '/api/items', path: '/basket', note: 'reset by peer', user: '' };
const { run: runQuery } = queriedStore(
  [
    logOf({ ...EVENT, 'user name': 'ann', content: 'timeout a b' }, 1_767_225_600),
    logOf({ ...EVENT, status: '404', took: '0.500', content: 'a' }, 1_767_226_500),
  ],
  ALL_TIME,
);

const isQuery = (text: string) => /(?:^|\|)\s*select\s+\S/i.test(text);

/** Runs with no time range, as `sluice query` does by default. */
async function checkQuery(page: string, query: string): Promise<void> {
  const { rows, missingFields } = await runQuery(query.replace(/"\w+\.prom"/, '"web.prom"'));
  // Other pages' queries read fields of their own.
  if (page === 'docs/queries.md') expect([rows.length > 0, missingFields], query).toEqual([true, []]);
}

function expectSuccess(directory: string, args: string[], input?: string): string {
  const { status, stdout, stderr } = sluice(directory, args, input);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function findBlock(page: string, pattern: RegExp): string {
  const block = blocks.find((candidate) => candidate.page === page && pattern.test(candidate.text));
  if (!block) throw new Error(`${page} has no block that matches ${pattern}.`);
  return block.text;
}

const readSqlJob = () => ({
  'job.yml': findBlock('docs/scheduled-sql.md', /^kind: scheduled-sql/),
  'query.sql': findBlock('docs/scheduled-sql.md', /\| SELECT/),
});

const TRANSFORMATION = `kind: transformation
name: web
source: { project: web, logstore: raw }
targets:
  - { name: main, project: web, logstore: main }
  - { name: errors, project: web, logstore: errors }
`;

function checkRules({ text }: Block): void {
  const directory = folderWith({
    'job.yml': `${TRANSFORMATION}parameters: { db_password: x }\nfixtures: { res_rds_mysql: { plans: plans.csv } }\n`,
    'plans.csv': 'plan_id,name,price\n1,basic,5\n',
    'rules.sls': text,
  });
  const outputs = jsonLines(expectSuccess(directory, ['run', '.'], '{"content":"GET /pay 503","plan_id":"1"}\n'));
  expect(outputs).toHaveLength(1);
  expect(Object.keys(outputs[0].fields).length, 'The rules add no field').toBeGreaterThan(2);
}

function checkRuleTest({ text }: Block): void {
  const job = /\bevents:/.test(text)
    ? readSqlJob()
    : {
        'job.yml': TRANSFORMATION,
        'rules.sls': `e_drop(v("path") == "/healthz")\ne_set("level", "error")\ne_output("errors")\n`,
      };
  expectSuccess(folderWith({ ...job, 'tests/example.yml': text }), ['test']);
}

/** A block that has only some settings is added to the job of the Scheduled SQL page. */
function checkSqlJob({ text }: Block): void {
  const job = readSqlJob();
  const definition = stringifyYaml({ ...parseYaml(job['job.yml']), ...parseYaml(text) });
  const directory = folderWith({ ...job, 'job.yml': definition });
  const event = `${JSON.stringify({ __time__: 1_767_225_600, ...EVENT })}\n`;
  expect(jsonLines(expectSuccess(directory, ['run', '.'], event))).toHaveLength(1);
}

function checkRole({ text }: Block): void {
  const file = { accounts: [{ id: '42', roles: [{ name: 'example', policies: [], ...parseYaml(text) }] }] };
  parseAccessFile(stringifyYaml(file), 'access.yml', KEY);
}

/** A comment such as `// outputs: [...]` shows the value of a variable. */
async function checkLibraryCode({ text }: Block): Promise<void> {
  const code = text.replace(/^\/\/ (\w+): ([[{].*)$/gm, 'assert.deepEqual(JSON.parse(JSON.stringify($1)), $2);');
  writeFileSync(path.join(shell.directory, 'example.mjs'), `import assert from 'node:assert/strict';\n${code}`);
  await shell.run(`"${process.execPath}" example.mjs`);
}

async function checkSdkClients({ text }: Block): Promise<void> {
  const configs: { endpoint: string }[] = [];
  class Client {
    constructor(config: { endpoint: string }) {
      configs.push(config);
    }
  }
  const code = text.replace(/127\.0\.0\.1:\d+/g, service.address).replace(/('x-log-project': )'\w+'/, "$1'web'");
  runInThisContext(`(Client, accessKeyId, accessKeySecret) => {${code}\n}`)(Client, KEY.id, KEY.secret);
  expect(configs).not.toEqual([]);
  for (const config of configs) {
    expect(config.endpoint.split('@').at(-1)).toBe(service.address);
    const { body } = await new sls.default(config).getLogStore('web', 'access');
    expect(body.logstoreName).toBe('access');
  }
}

function checkKafkaRecord({ text }: Block): void {
  const [{ topic, source, tags, logs }] = new EventDecoder().groupsOf([
    { offset: 0, timestamp: 0, value: Buffer.from(text) },
  ]);
  const [{ time, nanos, names, values }] = logs;
  expect({
    __time__: time,
    __time_ns_part__: nanos,
    __topic__: topic,
    __source__: source,
    ...Object.fromEntries(tags.map(([name, value]) => [`__tag__:${name}`, value])),
    ...Object.fromEntries(names.map((name, index) => [name, values[index]])),
  }).toEqual(JSON.parse(text));
}

function checkKeyValueInput({ text }: Block): void {
  const directory = folderWith({ 'rules.sls': '', 'input.txt': text });
  expect(jsonLines(expectSuccess(directory, ['run', 'rules.sls', 'input.txt'])).map(({ fields }) => fields)).toEqual([
    { '__tag__:host': 'web-1', 'request:method': 'GET', trace: 'first line\n\nlast line' },
    { status: '404' },
  ]);
}

function checkTestReport({ text }: Block): void {
  const directory = folderWith({
    'web/job.yml': TRANSFORMATION,
    'web/rules.sls': 'e_if(v("status") == "200",\n     e_output("errors"))\n',
    'web/tests/slow.yml': String.raw`cases:
  - name: a slow page
    input: { status: "200\r" }
    expect: [{ target: errors, fields: { status: 200 } }]
`,
  });
  expect(sluice(directory, ['test', 'web']).stdout).toContain(text);
}

async function checkExplanation({ text }: Block): Promise<void> {
  const [conditionLine, regexLine] = Array.from(text.matchAll(/line (\d+)/gi), ([, line]) => Number(line));
  const rules = Array<string>(conditionLine).fill('');
  rules[regexLine - 1] = String.raw`e_regex("content", r" (?P<status>\d+)$")`;
  rules[conditionLine - 1] = 'e_if(e_search("status >= 500"), e_output("errors"))';
  const { session } = await previewOf(rules.join('\n'), [{ content: /content is '(.*)'/.exec(text)?.[1] }]);
  const { reasons } = await session.whyNot({ input: 0, result: 0 }, 'target:errors');
  const formatReason = ({ says, because }) => [
    says.map((part) => part.text).join(''),
    ...because.flatMap(formatReason).map((line) => `  ${line}`),
  ];
  expect(reasons.flatMap(formatReason).join('\n')).toBe(text.trimEnd());
}

/** The first runner whose pattern matches a block's language, a line break and its text runs the block. */
const RUNNERS: [RegExp, (block: Block) => unknown][] = [
  [/^(sh|bash|console)\n/, (block) => shell.runBlock(block)],
  [/^(sql)?\n(?:[\s\S]*\|)?\s*select\s/i, ({ page, text }) => checkQuery(page, text)],
  // Parsed only: it needs the vendor's Python SDK, with which tests/python/sdk.test.ts connects in this way.
  [/^python\n[\s\S]*LogClient\(/, ({ text }) => expect(pythonParser.parse(text).toString()).not.toContain('⚠')],
  [/^python\n/, checkRules],
  [/^yaml\n(?:.*\n)*cases:/, checkRuleTest],
  // Parsed only: its targets are in the cloud.
  [/^yaml\nkind: transformation/, ({ text }) => parseDefinition(text, 'job.yml')],
  [/^yaml\n(kind: scheduled-sql|write:|schedule:|window:)/, checkSqlJob],
  [/^yaml\n(policies|trust):/, checkRole],
  [/^yaml\n(accounts|hosts):/, ({ text }) => parseAccessFile(text, 'access.yml', KEY)],
  [/^js\nimport .* from 'sluice'/, checkLibraryCode],
  [/^js\n[\s\S]*new Client\(/, checkSdkClients],
  [/^json\n\{"__time__"/, checkKafkaRecord],
  [/^text\n__tag__:/, checkKeyValueInput],
  [/^text\n[\s\S]*FAILED/, checkTestReport],
  [/^(text)?\nLine \d+ is false/, checkExplanation],
];

it.each(blocks.map((block) => [block.page, block.text.split('\n')[0], block] as const))(
  '%s: %s',
  async (_page, _firstLine, block) => {
    const [, runBlock] = RUNNERS.find(([pattern]) => pattern.test(`${block.language}\n${block.text}`)) ?? [];
    if (!runBlock) throw new Error(`No entry of RUNNERS accepts this "${block.language}" block:\n${block.text}`);
    await runBlock(block);
  },
  180_000,
);

it('finds every fenced block', () => {
  const fencedPages = pages.filter((page) => /^\s*(```|~~~)/m.test(readFileSync(page, 'utf8')));
  expect([...new Set(blocks.map(({ page }) => page))]).toEqual(fencedPages);
});

describe('inline code', () => {
  const spans = pages.flatMap((page) => readCodeSpans(page).map((code) => [page, code]));

  // With `...` or `[`, it is a synopsis.
  it.each(spans.filter(([, code]) => isQuery(code) && !/\.\.\.|\[/.test(code)))('%s: %s runs', checkQuery);

  it('names only commands and options that exist', () => {
    const synopses = spans.filter(([, code]) => code.startsWith('sluice '));
    expect(synopses).not.toEqual([]);
    expect(synopses.filter(([, code]) => findUnknownWords(code).length > 0)).toEqual([]);
  });

  // The others name an operator or a field.
  const isExample = (code: string) => /^\*$|\w/.test(code) && !/^(not|and|or|__\w+__)$/.test(code);

  it.each(readFirstColumn('docs/queries.md', 'Search').filter(isExample))(
    'the search %s finds events',
    async (search) => {
      // The events have this topic.
      const adapted = search.replace('__topic__:web', '__topic__:site');
      expect((await runQuery(adapted)).rows).not.toEqual([]);
    },
  );

  it.each(readFirstColumn('docs/language.md', 'Queries').filter(isExample))(
    'e_search finds events by %s',
    async (query) => {
      const program = await compile(`e_keep(e_search(${JSON.stringify(query)}))`);
      expect(['text', 'regex a', '3', '6'].flatMap((name) => program.run({ name }).outputs)).not.toEqual([]);
    },
  );
});

it('has the same commands in the Chinese README as in the English one', () => {
  const [chinese, english] = ['README.zh-CN.md', 'README.md'].map((page) =>
    readFileSync(page, 'utf8').match(/^(npm|sluice) .*?(?= +#)/gm),
  );
  expect(english).toContain('npm start');
  expect(chinese).toEqual(english);
});
