import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Findings } from '../diagnostic.ts';
import { lex } from '../parse/lex.ts';
import { parse } from '../parse/parse.ts';
import { format, syntaxErrors } from './format.ts';

const LONG = `"${'x'.repeat(60)}"`;

describe('format', () => {
  it.each([
    [
      'blanks',
      "e_set( 'a',[ -1,{'k' :not(2)} ] ,mode = \"fill\", )",
      "e_set('a', [-1, {'k': not (2)}], mode=\"fill\")\n",
    ],
    ['a tuple of one', 'e_set("a", ( 1, ), "b", ( 1 ))', 'e_set("a", (1,), "b", (1))\n'],
    ['steps on one line', 'KEEP; \\\nDROP;', 'KEEP\nDROP\n'],
    ['blank lines', '\n\nKEEP\n\n\n# why\n\n\nDROP # so  \n\n', 'KEEP\n\n# why\n\nDROP  # so\n'],
    ['branches', 'e_switch(a, b, c, d, default=e)', 'e_switch(\n    a, b,\n    c, d,\n    default=e,\n)\n'],
    [
      'a long call',
      `e_if(a, f(${LONG}, ${LONG}))`,
      `e_if(\n    a,\n    f(\n        ${LONG},\n        ${LONG},\n    ),\n)\n`,
    ],
    ['a long condition', `e_keep(${LONG} and ${LONG})`, `e_keep(\n    ${LONG}\n    and ${LONG},\n)\n`],
    [
      'comments in brackets',
      'f(a # one\n, # two\n"b" # three\n"c"\n# four\n)',
      'f(\n    a,  # one\n    # two\n    "b"  # three\n    "c",\n    # four\n)\n',
    ],
    ['line endings and a byte-order mark', '\ufeffKEEP\r\nDROP', '\ufeffKEEP\r\nDROP\r\n'],
    ['a parameter', 'e_set("a",${n})', 'e_set("a", ${n})\n'],
    ['nothing', '', ''],
  ])('lays out %s', (_, source, formatted) => expect(format(source)).toBe(formatted));

  it.each(['e_set( "a", ', 'e_set( "a" 1)', 'x  =  1', 'e_set( "a)'])('leaves %s alone', (source) => {
    expect(format(source)).toBe(source);
  });

  const gap = fc.constantFrom('', '', '', ' ', '\n', '\n\n  ', ' # a, (\n', '\n# "b\n', ' \\\n');
  const spaced = (part: fc.Arbitrary<string>) => fc.tuple(gap, part, gap).map((parts) => parts.join(''));
  const listOf = (item: fc.Arbitrary<string>, open: string, close: string) =>
    fc
      .tuple(fc.array(spaced(item), { maxLength: 4 }), fc.boolean(), gap)
      .map(([items, comma, end]) => `${open}${items.join(',')}${comma && items.length ? ',' : ''}${end}${close}`);
  const { call } = fc.letrec<{ value: string; call: string }>((tie) => ({
    call: fc.constantFrom('e_if(', 'e_set (', 'f(').chain((open) => listOf(tie('value'), open, ')')),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('1.', '-2', 'None', "r'#\\''", LONG, '"""a\n b"""'),
      tie('call'),
      listOf(tie('value'), '(', ')'),
      listOf(
        fc.tuple(gap, tie('value')).map(([blank, value]) => `"k"${blank}:${value}`),
        '{',
        '}',
      ),
      fc
        .tuple(tie('value'), spaced(fc.constantFrom(' and ', ' not in ', '==')), tie('value'))
        .map((all) => all.join('')),
      fc.tuple(gap, gap, tie('value')).map(([a, b, value]) => `f(k${a}=${b}${value})`),
      gap.map((blank) => `${LONG}${blank}"b"`),
    ),
  }));
  const ending = fc.constantFrom('\n', '; ', ' # c\n', '\n\n\n# d\n\n', ';# e\n');
  const script = fc.array(fc.tuple(call, ending), { maxLength: 3 }).map((steps) => steps.flat().join(''));

  const meaningOf = (source: string) =>
    JSON.stringify(parse({ source, findings: new Findings(), parameters: new Map() }), (key, value) =>
      /^(from|to|offsets)$/.test(key) ? undefined : value,
    );
  const commentsOf = (source: string) => [...lex(source)].flatMap(({ kind, text }) => (kind === 'comment' ? text : []));

  it('keeps meaning and comments, and has nothing left to do', async () => {
    await fc.assert(
      fc.property(script, (source) => {
        const formatted = format(source);
        expect([syntaxErrors(source), syntaxErrors(formatted)]).toEqual([[], []]);
        expect(meaningOf(formatted)).toBe(meaningOf(source));
        expect(commentsOf(formatted)).toEqual(commentsOf(source));
        expect(format(formatted)).toBe(formatted);
      }),
      { numRuns: 200 },
    );
  });
});
