import * as fc from 'fast-check';
import { it } from 'vitest';
import { expectAgreement, json, textOf } from './calls.ts';

const key = fc.constantFrom('a', 'b', 'c');
const scalar = fc.constantFrom(...'0 1 -2 1.0 2.5 9007199254740993 true false null "" "a" "1" "é😀"'.split(' '));
const listOf = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 4 }).map((items) => `[${items.join()}]`);

const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, tie('object'), listOf(tie('value')), listOf(tie('object'))),
  object: fc
    .array(fc.tuple(key, tie('value')), { minLength: 1, maxLength: 4 })
    .map((entries) => `{${entries.map(([name, value]) => `"${name}":${value}`).join()}}`),
}));

const spelt = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));
const among = (words: string) => fc.constantFrom(...words.split(' '));
const literal = spelt('`', fc.oneof(scalar, listOf(scalar)), '`');

const UNARY = 'abs avg ceil floor keys length max min reverse sort sum to_array to_number to_string type values';

const { expression } = fc.letrec((tie) => {
  const inner = tie('expression');
  const step = among('.a .b ."c" .* [0] [-1] [*] [] [1:] [::-1] [-3:2] .[a,b] .{x:a}');
  const steps = fc.array(step, { maxLength: 3 }).map((all) => all.join(''));
  return {
    expression: fc.oneof(
      { maxDepth: 2 },
      { weight: 3, arbitrary: fc.oneof(spelt(among('a b c @ *'), steps), literal, among("'a' 'it\\'s' `word`")) },
      spelt(inner, among('| || && == != < >='), inner),
      spelt('!(', inner, ')'),
      spelt(among('a b *'), '[?', inner, ']', steps),
      spelt('[', inner, ',', inner, ']'),
      spelt(among(UNARY), '(', inner, ')'),
      spelt(among('contains starts_with ends_with join not_null'), '(', inner, ',', inner, ')'),
      spelt(among('sort_by min_by max_by'), '(', inner, ',&', inner, ')'),
      spelt('map(&', inner, ',', inner, ')'),
      spelt('merge(', inner, ',@)'),
    ),
  };
});

it.each([
  ['expressions', expression, object],
  [
    'functions of a list',
    spelt(among(UNARY), '(@)'),
    fc.oneof(listOf(scalar), listOf(among('1 2.5 -7 9007199254740993'))),
  ],
])('JMESPath: %s', (_, expressions, data) =>
  expectAgreement(
    ['json_select($0, $1)', 'jmespath.search($1, json.loads($0))', json(data), json(expressions)],
    'import jmespath',
  ),
);

const content = textOf(['a', ' ', '\n', '\r\n', '\xa0', 'é', '&lt;', '&#x1F600;', '<![CDATA[<b>]]>', '<!--c-->'], 3);
const attributes = among('| |id="1" |b=\'&amp;\t2\' |xmlns:n="urn:n"|n:k=""').map((text) => text.replaceAll('|', ' '));

const { element } = fc.letrec((tie) => ({
  child: fc.oneof({ maxDepth: 3 }, content, tie('element'), tie('element')),
  element: fc
    .tuple(among('a b n:c __proto__'), attributes, fc.array(tie('child'), { maxLength: 3 }))
    .map(([name, rest, children]) =>
      children.length ? `<${name}${rest}>${children.join('')}</${name}>` : `<${name}${rest}/>`,
    ),
}));

const damaged = fc.tuple(element, fc.nat(), textOf('<>/&" ', 1)).map(([whole, at, insert]) =>
  Array.from(whole)
    .toSpliced(at % whole.length, 1, insert)
    .join(''),
);

it.each([
  ['well-formed', spelt(fc.constantFrom('', '<?xml version="1.0"?>\n'), element)],
  ['damaged', damaged],
])('XML: %s', (_, documents) =>
  expectAgreement(['xml_to_json($0)', 'xmltodict.parse($0)', json(documents)], 'import xmltodict'),
);
