import * as fc from 'fast-check';
import { it } from 'vitest';
import { type Comparison, expectAgreement, json, smallInt, textOf } from './calls.ts';

const text = json(fc.oneof(textOf('aab-,'), textOf('ab-é😀😁')));
const short = json(textOf('ab-😀', 2));
const spaced = json(textOf([...'ab😀  \t\t\n\r\v\f\x1c\x1f\x85\xa0\u2028\u3000\ufeff\u200b', '\r\n']));
const cased = json(
  fc.oneof(textOf("abAB1_' ", 6), textOf("aB .'ΣΣσςßİıǆǅǄᾳᾷᾼŉﬁևაⓐⅣª\u0345\u0301ʰ𐐀𐐨中", 5), textOf('1٣²½三①_a·\0', 2)),
);
const bound = fc.oneof(smallInt, fc.constantFrom('null', '99999999999999999999', '-99999999999999999999'));
const list = json(fc.array(fc.oneof(fc.integer({ min: 0, max: 3 }), fc.constant(true)), { maxLength: 6 }));
const sequence = fc.oneof(text, list);

const method = (name: string, ...args: fc.Arbitrary<string>[]): Comparison => {
  const rest = args.slice(1).map((_, at) => `$${at + 1}`);
  return [`str_${name}(${['$0', ...rest].join(', ')})`, `$0.${name}(${rest.join(', ')})`, ...args];
};

const CLASSES = 'alnum alpha ascii decimal digit identifier lower numeric printable space title upper'.split(' ');

it.each<Comparison>([
  ...['lower', 'upper', 'title', 'capitalize', 'swapcase'].map((name) => method(name, cased)),
  ...CLASSES.map((name) => method(`is${name}`, fc.oneof(cased, spaced))),
  ...['strip', 'lstrip', 'rstrip'].flatMap((name) => [method(name, spaced), method(name, text, short)]),
  ...['count', 'find', 'rfind', 'startswith', 'endswith'].map((name) => method(name, text, short, bound, bound)),
  ...['partition', 'rpartition'].map((name) => method(name, text, short)),
  ...['center', 'ljust', 'rjust'].map((name) => method(name, text, smallInt, short)),
  method('zfill', text, smallInt),
  method('expandtabs', spaced, smallInt),
  method('replace', text, short, json(textOf('$&x', 2)), smallInt),
  method('split', text, short, smallInt),
  method('split', spaced, fc.constant('null'), smallInt),
  method('splitlines', spaced, json(fc.boolean())),
  ['str_translate($0, $1, $2)', '$0.translate(str.maketrans($1, $2))', text, short, short],
  ['str_sort($0, $1)', '"".join(sorted($0, reverse=$1))', spaced, json(fc.boolean())],
  ['str_reverse($0)', '$0[::-1]', text],
  ['str_join($0, $1, $2)', '$0.join([$1, str($2)])', short, text, list],
  ['op_len($0)', 'len($0)', sequence],
  ['op_index($0, $1)', '$0[$1]', sequence, smallInt],
  ['op_slice($0, $1, $2)', '$0[$1:$2]', sequence, bound, bound],
  ['op_slice($0, $1, $2, $3)', '$0[$1:$2:$3]', sequence, bound, bound, bound],
  ['op_in($0, $1)', '$1 in $0', sequence, fc.oneof(short, smallInt)],
  ['op_lt($0, $1)', '$0 < $1', fc.oneof(spaced, list), fc.oneof(spaced, list)],
  ['lst_sort($0, $1)', 'sorted($0, reverse=$1)', list, json(fc.boolean())],
  ['lst_insert($0, $1, [9])', '$0.insert($1, [9]) or $0', list, smallInt],
  ['lst_delete_at($0, $1)', '($0, $0.pop($1))[0]', list, smallInt],
])('%s', (...comparison) => expectAgreement(comparison));

const encoding = json(fc.constantFrom('utf8', 'utf-8-sig', 'ascii', 'latin1', 'gbk', 'utf-16', 'utf_16_be', 'cp1252'));
const errors = json(fc.constantFrom('strict', 'ignore', 'replace', 'backslashreplace', 'xmlcharrefreplace'));
const bytes = json(textOf('a\x80\x8f\x90\xa0\xbd\xbf\xc0\xc3\xe0\xe4\xed\xef\xf0\xf4\xf5', 6));

it.each<Comparison>([
  ['str_encode($0, $1, $2)', '$0.encode($1, $2)', json(textOf([...'aéß日😀', '\ud800'], 4)), encoding, errors],
  [
    'str_decode(str_encode($0, "latin1"), $1, $2)',
    '$0.encode("latin1").decode($1, $2)',
    bytes,
    json(fc.constantFrom('utf8', 'ascii', 'latin1')),
    errors,
  ],
])('%s', (...comparison) => expectAgreement(comparison));
