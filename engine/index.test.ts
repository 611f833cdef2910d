import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compile } from './index.ts';

const fieldsOf = async (source: string, input = {}, options = {}) =>
  (await compile(source, options)).run(input).outputs.map(({ fields }) => fields);

describe('compile', () => {
  it('rejects a bad script with diagnostics', async () => {
    await expect(compile('\ne_sett("a", 1)')).rejects.toMatchObject({
      diagnostics: [{ code: 'unknown-function', line: 2, column: 1 }],
    });
  });

  it('never changes the event it is given', async () => {
    expect(await fieldsOf('e_set("a", 2)\ne_drop_fields("b")', Object.freeze({ a: '1', b: '2' }))).toEqual([
      { a: '2' },
    ]);
  });

  it('gives no outputs for an event that fails after some', async () => {
    const { outputs, errors } = (await compile('e_split("n")\ne_coutput("copy")\ne_set("m",\n  ct_int(v("n")))')).run({
      n: '1,x',
    });
    expect(outputs).toEqual([]);
    expect(errors).toMatchObject([{ level: 'error', line: 4, column: 3 }]);
  });

  it('starts afresh after a failure', async () => {
    const program = await compile('e_split("n")\ne_set("m", ct_int(v("n")))');
    program.run({ n: 'x,1,2' });
    expect(program.run({ n: '3' }).outputs).toEqual([{ fields: { n: '3', m: '3' } }]);
  });

  it('treats __proto__ as an ordinary field', async () => {
    const [fields] = await fieldsOf('e_set("b", v("__proto__"))', JSON.parse('{"__proto__":"x"}'));
    expect(Object.entries(fields)).toEqual([
      ['__proto__', 'x'],
      ['b', 'x'],
    ]);
  });

  it('reads values that are not strings as JSON input would', async () => {
    expect(await fieldsOf('', { n: 4, list: [1], gone: undefined })).toEqual([{ n: '4', list: '[1]' }]);
  });

  it('takes a clock', async () => {
    expect(await fieldsOf('e_set("t", dt_currentstamp())', {}, { now: new Date(5000) })).toEqual([{ t: '5' }]);
  });

  it('asks the clock for each event', async () => {
    let time = 0;
    const program = await compile('e_set("t", dt_currentstamp())', { now: () => time });
    time = 9000;
    expect(program.run({}).outputs[0].fields).toEqual({ t: '9' });
  });

  it('traces each step with its values, and a split as a tree', async () => {
    const { trace } = (await compile('e_split("n")\ne_drop(v("n") == "1")', { trace: true })).run({ n: '1,2' });
    expect(
      trace?.map(({ name, previous, fields, values }) => [
        name,
        previous,
        fields[0][1],
        values.map(({ value }) => value),
      ]),
    ).toEqual([
      ['e_split', undefined, '1,2', []],
      ['e_split', 0, '1', []],
      ['e_drop', 1, '1', ["'1'", 'True']],
      ['e_split', 0, '2', []],
      ['e_drop', 3, '2', ["'2'", 'False']],
    ]);
  });
});

describe('parameters', () => {
  it.each([
    ['e_set("a", "x-${key}")', 'east', 'x-east'],
    ['e_set("a", op_add(${key}, 1))', '41', '42'],
    ['e_set("a", "${key}")', 'one\\ttwo', 'one\ttwo'],
    ['e_set("a", r"${key}")', 'one\\ttwo', 'one\\ttwo'],
    ['e_set("a", "${key}")', '");e_drop();e_set("', '");e_drop();e_set("'],
    ['e_set("a", "${other}")', 'x', '${other}'],
  ])('%s with %j', async (source, key, a) => {
    expect(await fieldsOf(source, {}, { parameters: { key } })).toEqual([{ a }]);
  });

  it('may be a Map', async () => {
    expect(await fieldsOf('e_set("a", "${k}")', {}, { parameters: new Map([['k', 'x']]) })).toEqual([{ a: 'x' }]);
  });

  it('never runs a parameter as a rule', async () => {
    await expect(compile('e_set("a", ${key})', { parameters: { key: 'v("secret")' } })).rejects.toThrow('holds text');
  });
});

describe('limits', () => {
  it.each([
    ['a runaway regex', 'e_set("k", 1)\ne_regex("a", r"^(x+x+)+y(?P<b>.)")', { a: 'x'.repeat(60) }, 'time limit'],
    ['a huge value', 'e_set("k", 1)\ne_set("b", op_mul("xy", ct_int(v("a"))))', { a: '1000000000' }, 'size limit'],
    ['a huge integer', 'e_set("k", 1)\ne_set("b", op_pow(9, v("a")))', { a: '999999999' }, 'size limit'],
    ['fan-out', 'e_split("a", output="b")\ne_split("a", output="c")', { a: 'x,'.repeat(400) }, 'copies'],
    [
      'total output',
      'e_split("a", output="b")\ne_output("t")',
      { a: 'xxxxxxxxx,'.repeat(20_000) },
      'outputs of one event',
    ],
    ['nested JSON', 'e_set("k", 1)\ne_set("b", json_parse(v("a")))', { a: '['.repeat(100_000) }, 'nests deeper'],
  ])('%s fails its event alone, at its line', async (_, source, input, cause) => {
    const program = await compile(source);
    expect(program.run(input)).toEqual({
      outputs: [],
      errors: [expect.objectContaining({ line: 2, message: expect.stringContaining(cause) })],
    });
    expect(program.run({ a: '1' }).outputs).toHaveLength(1);
  });

  it.each([
    ['deep nesting', `e_set("a", ${'['.repeat(50_000)})`],
    ['a long chain of conditions', `e_keep(${'v("b") or '.repeat(5000)}True)`],
  ])('refuses %s', async (_, source) => {
    await expect(compile(source)).rejects.toMatchObject({
      diagnostics: [{ code: 'too-large' }],
    });
  });

  it.each([
    ['the deepest nesting', `e_set("a", ${'str_lower('.repeat(198)}v("a")${')'.repeat(198)})`],
    ['thousands of steps', 'e_if(v("b"), e_set("a", v("b")))\n'.repeat(5000)],
    ['the longest chain of conditions', `e_keep(${'v("b") == "1" or '.repeat(250)}True)`],
  ])('runs %s', async (_, source) => {
    expect(await fieldsOf(source, { a: 'x' })).toEqual([{ a: 'x' }]);
  });
});

describe('any text', () => {
  const piece = fc.constantFrom(
    ...[
      'e_set(',
      'e_if(',
      'v(',
      'op_add(',
      'e_split(',
      'DROP',
      '(',
      ')',
      ')',
      '[',
      ']',
      '{',
      '}',
      ',',
      ', ',
      ':',
      ';',
      '=',
      '==',
      '<',
      '-',
      '*',
      '.',
    ],
    ...[
      '"a"',
      "'",
      '"',
      '"""',
      'r"\\d"',
      'b"',
      'f"',
      '\\',
      '\n',
      '\r\n',
      ' ',
      '\t',
      '#',
      '1',
      '1.',
      '0x',
      'not ',
      ' and ',
      ' in ',
      ' if ',
      'lambda',
      'mode',
      '${k}',
      '，',
      '😀',
    ],
  );
  const scripts = fc.oneof(
    fc.array(piece, { maxLength: 25, size: 'max' }).map((pieces) => pieces.join('')),
    fc.string({ unit: 'binary' }),
  );

  it('compiles and runs, or is rejected with a diagnostic inside the text', async () => {
    await fc.assert(
      fc.property(scripts, async (source) => {
        const result = await compile(source).catch((error) => error);
        if (!(result instanceof Error)) return void expect(result.run({ a: '1' }).errors).toBeInstanceOf(Array);
        expect(result).toHaveProperty('diagnostics.0.code');
        for (const { span } of result.diagnostics)
          expect(span.from >= 0 && span.from <= span.to && span.to <= source.length).toBe(true);
      }),
      { numRuns: 4000 },
    );
  });

  it('stays text in generated code, as a name, a value, a target or a comment', async () => {
    const hostile = fc.constantFrom(
      '"',
      "'",
      '`',
      '\\',
      '\n',
      '\u2028',
      '*/',
      '//',
      '});',
      '$',
      'globalThis.escaped=1;',
      'constructor',
      '__proto__',
    );
    await fc.assert(
      fc.property(fc.array(hostile, { minLength: 1 }), async (pieces) => {
        const text = pieces.join('');
        const literal = JSON.stringify(text);
        const program = await compile(
          `e_set(${literal}, v(${literal}, default=${literal})) # ${literal}\ne_output(${literal})`,
        );
        const [output] = program.run({}).outputs;
        expect([output.name, Object.entries(output.fields), 'escaped' in globalThis]).toEqual([
          text,
          [[text, text]],
          false,
        ]);
      }),
      { numRuns: 300 },
    );
  });
});
