import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { folderWith } from '../../tests/support/cli.ts';
import { createTest, deleteTest, listTests, runTests } from './test-files.ts';
import { parseTest } from './test-format.ts';
import { formatTest } from './test-writer.ts';

const setting = { job: { targets: [{ name: 'main' }, { name: 'errors' }] }, parameters: new Map(), resources: {} };

function jobWith(rules: string, test?: string) {
  const folder = folderWith(test === undefined ? {} : { 'tests/a.yml': test });
  const read = (name = 'a.yml') => readFileSync(path.join(folder, 'tests', name), 'utf8');
  return { folder, root: folder, rules, setting, read };
}

const run = async (rules: string, test: string) => (await runTests(jobWith(rules, test))).tests[0];
const oneCase = (input: string, expected: string) => `cases:\n  - input: ${input}\n    expect: ${expected}\n`;

async function accepted(rules: string, test: string) {
  const job = jobWith(rules, test);
  expect((await runTests(job, { accepts: () => true })).tests[0].status).toBe('accepted');
  expect((await runTests(job)).tests[0]).toMatchObject({ status: 'passed' });
  return job.read();
}

const ODD = [
  '',
  ' ',
  '007',
  '7',
  '1e3',
  '_1',
  'null',
  'No',
  '~',
  '__proto__',
  '<<',
  'fields',
  'a\r',
  '\r\n',
  '\0',
  '\ufeff',
];
const ODDER = [
  '\ud800',
  '\u0085',
  '\u2028',
  '\u{e0001}',
  'a: b',
  'a #b',
  '*a',
  '---',
  `"'\\`,
  '中文',
  'k'.repeat(1100),
];
const text = fc.oneof(fc.constantFrom(...ODD, ...ODDER), fc.string(), fc.string({ unit: 'binary' }));
const entries = fc.uniqueArray(fc.tuple(text, text), { selector: ([name]) => name, maxLength: 6 });

describe('the format', () => {
  it('keeps any text and its order, also for a YAML 1.1 reader', async () => {
    await fc.assert(
      fc.property(entries, entries, text, (input, fields, seed) => {
        const test = {
          now: 1500,
          seed,
          cases: [{ input, expect: [{ kind: 'output' as const, target: 't', fields }] }],
        };
        const written = formatTest(test);
        expect(parseTest(Buffer.from(written).toString(), 'a.yml').test).toEqual(test);
        const plain = input.filter(([name]) => name !== '<<');
        const other = parse(formatTest({ ...test, cases: [{ input: plain, expect: [] }] }), {
          version: '1.1',
          mapAsMap: true,
        });
        expect([...other.get('cases')[0].get('input')]).toEqual(plain);
      }),
    );
  });

  it('still passes a test of version 1, with its clock and random values', async () => {
    const rules = 'e_set("at", dt_totimestamp(dt_now()), "id", str_uuid())';
    const fields = '{ at: 1772442000, id: 31748813-1616-11f1-8e46-19970b78b59d }';
    const test = `version: 1\nnow: 2026-03-02T17:00:00+08:00\nseed: abc\n${oneCase('{}', `[{ target: main, fields: ${fields} }]`)}`;
    expect(await run(rules, test)).toMatchObject({ status: 'passed', failures: [] });
  });

  it.each(['2026-03-02 09:00:00Z', '2026-03-02T17:00:00+0800', '2026-03-02 17:00:00 +08:00'])(
    'reads the time %s',
    (now) => {
      expect(parseTest(`now: ${now}\n${oneCase('{}', '[dropped]')}`, 'a.yml').test.now).toBe(1772442000_000);
    },
  );

  it('reads lines that end in CR', async () => {
    expect(await run('DROP', oneCase('{}', '[dropped]').replaceAll('\n', '\r'))).toMatchObject({ status: 'passed' });
  });

  it.each([
    ['an empty file', '# nothing\n', 'a.yml:1: this test is empty'],
    ['no cases', 'seed: a\ncases: []', 'a.yml:2: cases: a test needs at least one case'],
    ['no expect', 'cases:\n  - input: {}', 'a.yml:2: this case expects nothing'],
    ['a blank expect', oneCase('{}', ''), 'a.yml:2: this case expects nothing'],
    ['an empty expect', oneCase('{}', '[]'), 'a.yml:2: this case expects nothing'],
    ['an expect that is no list', oneCase('{}', 'dropped'), 'a.yml:3: expect: expected a list'],
    ['no input', 'cases:\n  - expect: [dropped]', 'a.yml:2: input: this is missing'],
    ['a misspelt key', 'cases:\n  - input: {}\n    expects: [dropped]', 'a.yml:3: cases: Unrecognized key: "expects"'],
    ['a misspelt result', oneCase('{}', '[droped]'), 'a.yml:3: expect: expected dropped, failed'],
    ['an output without fields', oneCase('{}', '[{ target: main }]'), 'a.yml:3: fields: this is missing'],
    ['a nested value', oneCase('\n      a: 1\n      b: {"c": 1}', '[dropped]'), 'a.yml:4: b: expected text. If it'],
    ['a repeated field', oneCase('\n      a: 1\n      a: 2', '[dropped]'), 'a.yml:4: a: this key is repeated'],
    ['an unquoted mask', oneCase('\n      a: ***@example.com', '[dropped]'), 'a.yml:3: ***@example.com names no'],
    ['a tag, which would lose text', oneCase('{ a: !x y }', '[dropped]'), 'a.yml:2: Unresolved tag'],
    ['an alias of itself', 'cases: &a\n  - *a', 'a.yml:2: *a names no earlier anchor'],
    ['an open quote', 'seed: a\ncases: "', 'a.yml:2: Missing closing'],
    [
      'a no-break space',
      'seed:\u00a0a\ncases: []',
      'a.yml:1: Implicit keys need to be on a single line. The file has a no-break',
    ],
    ['a bare @', 'seed: @m-1m\ncases: []', 'a.yml:1: Plain value cannot start with reserved character @. Put quotes'],
    ['a bare cron expression', 'seed: */5 * * * *\ncases: []', 'a.yml:1: Unexpected alias at node end. Put quotes'],
    ['two documents', 'seed: a\n---\nseed: b', 'a.yml:2: a file holds one document'],
    ['a time with no zone', `now: 2026-01-01T00:00:00\n${oneCase('{}', '[dropped]')}`, 'a.yml:1: now: expected a time'],
    ['a later version', '\nversion: 2\nnovel: x', 'a.yml:2: this release of Sluice reads version 1'],
  ])('reports %s with its line', async (_name, test, fault) => {
    expect(await run('DROP', test)).toMatchObject({
      status: 'error',
      fault: expect.stringContaining(`tests/${fault}`),
    });
  });
});

describe('a result', () => {
  const main = (fields: string) => `{ target: main, fields: ${fields} }`;
  const SPLIT = 'e_split("a")';
  const PLACED = 'e_output(project="p", logstore="l")';
  const FAILS = 'e_set("b", ct_int(v("a")))';

  it.each([
    ['fields in another order', 'e_set("b", 1)', main('{ b: 1, a: "x,y" }'), 'passed'],
    ['results in another order', SPLIT, `${main('{ a: y }')}, ${main('{ a: x }')}`, 'passed'],
    ['"default" for the first target', '', '{ target: default, fields: { a: "x,y" } }', 'passed'],
    [
      'the place that the rule gave',
      PLACED,
      '{ target: main, project: p, logstore: l, fields: { a: "x,y" } }',
      'passed',
    ],
    ['any failure', FAILS, 'failed', 'passed'],
    ['a part of the message', FAILS, '{ failed: ct_int }', 'passed'],
    ['a target that the job lacks, as a failure', 'e_output(v("a"))', '{ failed: no target }', 'passed'],
    ['another failure', FAILS, '{ failed: op_div }', 'failed'],
    ['another target', 'e_output("errors")', main('{ a: "x,y" }'), 'failed'],
    ['a place left out', PLACED, main('{ a: "x,y" }'), 'failed'],
    ['an empty field left out', 'e_set("b", "")', main('{ a: "x,y" }'), 'failed'],
    ['one result too few', SPLIT, main('{ a: x }'), 'failed'],
    ['one result twice', SPLIT, `${main('{ a: x }')}, ${main('{ a: x }')}`, 'failed'],
    ['one drop too many', 'DROP', 'dropped, dropped', 'failed'],
    ['a drop for a failure', FAILS, 'dropped', 'failed'],
  ])('expected with %s', async (_name, rules, expected, status) => {
    expect(await run(rules, oneCase('{ a: "x,y" }', `[${expected}]`))).toMatchObject({ status });
  });

  it('is compared with the one that goes to the same place', async () => {
    const test = oneCase('{ a: 1 }', `[${main('{ a: 2 }')}, { target: errors, fields: { a: 1 } }]`);
    expect((await run('e_coutput("errors")', test)).failures[0].differences).toEqual([
      {
        expected: 'target main',
        actual: 'target main',
        fields: [{ name: 'a', expected: '2', actual: '1' }],
        moreFields: 0,
      },
    ]);
  });

  it('shows a long value around its difference', async () => {
    const long = 'x'.repeat(5000);
    const { failures } = await run('', oneCase(`{ a: ${long}1 }`, `[${main(`{ a: ${long}2 }`)}]`));
    expect(failures[0].differences[0].fields[0].actual).toBe(`…${'x'.repeat(40)}1`);
  });

  it('counts the differences that it leaves out', async () => {
    const report = await run(SPLIT, oneCase(`{ a: "${'x,'.repeat(29)}x" }`, '[dropped]'));
    expect([report.failures[0].differences.length, report.moreDifferences]).toEqual([20, 10]);
  });
});

it('covers a line only if every step that begins on it was reached', async () => {
  const rules = '# note\ne_set("b", 1)\ne_if(e_has("c"), e_set("d", 1))\ne_if(\n  e_has("a"),\n  DROP,\n)\nKEEP';
  const { coverage } = await runTests(jobWith(rules, oneCase('{ a: 1 }', '[dropped]')));
  expect(coverage.map(({ line, hits }) => `${line}:${hits}`)).toEqual(['2:1', '3:0', '4:1', '6:1', '8:0']);
});

describe('accepting case by case', () => {
  const createJob = (...inputs: string[]) =>
    jobWith(
      'e_split("a")',
      `cases:\n${inputs.map((a) => `  - { input: { a: "${a}" }, expect: [dropped] }\n`).join('')}`,
    );
  const getReport = async (job, options = {}) => (await runTests(job, { detail: 'cases', ...options })).tests[0];
  const getIndexes = ({ failures }) => failures.map(({ caseIndex }) => caseIndex);
  const NUMBERS = Array.from({ length: 25 }, (_, index) => `${index}`);

  it('rewrites only the chosen case, and shows its input', async () => {
    const job = createJob('x', 'y', 'z');
    await getReport(job, { accepts: (_report, caseIndex) => caseIndex === 1 });
    const { failures } = await getReport(job);
    expect(failures.map(({ inputs }) => inputs[0].fields)).toEqual([[['a', 'x']], [['a', 'z']]]);
  });

  it('leaves the cases that the report does not list', async () => {
    const job = createJob(...NUMBERS);
    expect((await getReport(job, { accepts: () => true })).moreDifferences).toBe(5);
    expect(getIndexes(await getReport(job))).toEqual([20, 21, 22, 23, 24]);
  });

  it('lists a case whole, and does not accept one that is too large for that', async () => {
    const job = createJob(NUMBERS.join(), 'x');
    expect((await getReport(job)).failures).toMatchObject([{ isComplete: true, differences: { length: 25 } }]);
    const large = createJob('x,'.repeat(600));
    expect(await getReport(large, { accepts: () => true })).toMatchObject({
      status: 'failed',
      failures: [{ isComplete: false }],
    });
  });

  it('lists every difference when all are accepted', async () => {
    const job = createJob(...NUMBERS);
    const [report] = (await runTests(job, { accepts: () => true })).tests;
    expect(report).toMatchObject({ status: 'accepted', failures: { length: 25 }, moreDifferences: 0 });
    expect((await getReport(job)).status).toBe('passed');
  });
});

describe('accepting', () => {
  const WRITTEN = `# About it
cases:
  # First
  - input: { a: 007, z: "\\u200b", q: 'x' } # odd
    expect:
      # Its output
      - target: main # where
        fields:
          a: 007 # kept
          # About b
          b: old # changes
          z: "\\u200b"
          # About c
          c: gone # goes
          q: 'x'

      - dropped # extra

# The end
`;

  it('changes only what differs', async () => {
    const rules = 'e_set("b", "new", "c", "gone")\ne_coutput()\nDROP';
    expect(await accepted(rules, WRITTEN)).toBe(WRITTEN.replace('b: old', 'b: new'));
  });

  it.each(['', 'DROP', 'e_set("b", ct_int(v("q")))', 'e_output("errors", logstore="l")'])(
    'keeps every comment when the rules become %j',
    async (rules) => {
      const comments = (text: string) => text.match(/#.*/g)?.sort();
      expect(comments(await accepted(rules, WRITTEN))).toEqual(comments(WRITTEN));
    },
  );

  it.each([
    ['no indent', 'cases:\n- input: {}\n  expect:\n  - failed\n'],
    ['four spaces', 'cases:\n    - input: {}\n      expect:\n          - failed\n'],
  ])('keeps lists with %s', async (_name, test) => {
    expect(await accepted('DROP', test)).toBe(test.replace('failed', 'dropped'));
  });

  it('keeps Windows line ends', async () => {
    expect(await accepted('', WRITTEN.replaceAll('\n', '\r\n'))).not.toMatch(/[^\r]\n|\r\r/);
  });

  it.each([
    ['no expect', 'cases:\n  - input: { a: 1 }\n'],
    ['a blank expect', oneCase('{ a: 1 }', '# to do')],
    ['kept blank lines', 'cases:\n  - expect: [dropped]\n    input:\n      a: |+\n        x\n\n# end\n'],
    ['JSON', '{"cases": [{"input": {"a": "1"}, "expect": ["dropped"]}]}'],
    [
      'block text',
      oneCase(
        '\n      a: |+\n        x\n\n          y\n',
        '\n      - target: main\n        fields:\n          b: |\n            x',
      ),
    ],
    [
      'shared fields',
      `${oneCase('&in { a: 1 }', '&out [{ target: main, fields: *in }]')}  - { input: *in, expect: *out }\n`,
    ],
  ])('rewrites a file with %s, and leaves its inputs', async (_name, test) => {
    const inputs = (text: string) => parseTest(text, 'a.yml').test.cases.map(({ input }) => input);
    expect(inputs(await accepted('e_set("b", "x, [y]")', test))).toEqual(inputs(test));
  });

  it('makes a test pass whatever its text', async () => {
    await fc.assert(
      fc.property(entries, entries, async (input, fields) => {
        const expected = [{ kind: 'output' as const, target: 'errors', fields }];
        const written = await accepted('', formatTest({ now: 0, seed: '', cases: [{ input, expect: expected }] }));
        expect(parseTest(written, 'a.yml').test.cases[0].input).toEqual(input);
      }),
      { numRuns: 40 },
    );
  });

  it('leaves a passing file alone', async () => {
    const test = 'cases:\n-   {input: {},   expect: [dropped]}';
    const job = jobWith('DROP', test);
    await runTests(job, { accepts: () => true });
    expect(job.read()).toBe(test);
  });
});

describe('the tests folder', () => {
  it('takes new tests that pass, each under a name of its own', async () => {
    const job = jobWith('e_set("id", str_uuid(), "at", dt_now(), "n", ct_int(v("n")))');
    const inputs = [[['n', '1'] as const], [['n', 'x'] as const]];
    const names = [await createTest(job, inputs), await createTest(job, inputs)];
    expect(names).toEqual(['to-main-failed.yml', 'to-main-failed-2.yml']);
    expect(job.read(names[0])).toContain('- failed: ct_int\n');
    expect((await runTests(job)).tests.map(({ status }) => status)).toEqual(['passed', 'passed']);
  });

  it('takes no test for a target that the job lacks, until it is added', async () => {
    const job = jobWith('e_output("../new")');
    await expect(createTest(job, [[]])).rejects.toMatchObject({ targets: ['../new'] });
    expect(await listTests(job)).toEqual([]);
    const added = { ...job, setting: { ...setting, job: { targets: [{ name: '../new' }] } } };
    expect(await createTest(added, [[]])).toBe('to-new.yml');
    expect((await runTests(added)).tests[0].status).toBe('passed');
  });

  it('lists YAML files at any depth', async () => {
    const files = ['a.YAML', 'old/b.yml', '.c.yml', 'notes.md'].map((name) => [`tests/${name}`, '']);
    expect(await listTests({ folder: folderWith(Object.fromEntries(files)), root: null })).toEqual([
      'a.YAML',
      'old/b.yml',
    ]);
  });

  it('does not read a link that leaves the workspace', async () => {
    const job = jobWith('DROP', '');
    symlinkSync(
      path.join(folderWith({ 'b.yml': oneCase('{}', '[dropped]') }), 'b.yml'),
      path.join(job.folder, 'tests/b.yml'),
    );
    expect((await runTests(job)).tests[1].fault).toContain('outside the workspace');
  });

  it('deletes nothing but a test', async () => {
    const folder = folderWith({ 'job.yml': '', 'tests/a.yml': '' });
    await expect(deleteTest({ folder, root: folder }, '../job.yml')).rejects.toThrow('no test');
    await deleteTest({ folder, root: folder }, 'a.yml');
    expect(['job.yml', 'tests/a.yml'].map((file) => existsSync(path.join(folder, file)))).toEqual([true, false]);
  });
});
