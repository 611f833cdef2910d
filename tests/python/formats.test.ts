import * as fc from 'fast-check';
import { it } from 'vitest';
import { type Comparison, expectAgreement, float, int, json, smallInt, textOf } from './calls.ts';

const sometimes = (...parts: string[]) =>
  fc.oneof({ weight: 2, arbitrary: fc.constant('') }, fc.constantFrom(...parts));

const field = (types: string) =>
  json(
    fc
      .tuple(
        sometimes('<', '>', '^', '=', '*<', '😀^', '0=', '0>', 'x='),
        sometimes('+', '-', ' '),
        sometimes('', '', 'z'),
        sometimes('#'),
        sometimes('0'),
        fc.constantFrom('', '1', '4', '7', '8', '9', '12', '21'),
        sometimes(',', '_'),
        fc.oneof(sometimes('.0', '.1', '.2'), sometimes('.3', '.16', '.17', '.30', '.120')),
        fc.constantFrom('', ...types),
      )
      .map((parts) => `{:${parts.join('')}}`),
  );

const template = json(
  textOf([...'{{}}:![]01ar>3', '{}', '{0}', '{1}', '{2[0]}', '{2[1][a]}', '{!r}', '{:{}}', '{0:>{1}}', '{{', '}}'], 4),
);

const FORMAT = ['str_format($0, $1)', '$0.format($1)'] as const;

it.each<[string, Comparison]>([
  ['integers', [...FORMAT, field('dbcoxXn'), fc.oneof(int, json(fc.boolean()))]],
  ['integers as floats', [...FORMAT, field('efg%s'), int]],
  ['floats', [...FORMAT, field('eEfFgGn%d'), float]],
  ['floats with no type', [...FORMAT, field(''), float]],
  ['floats in general form', [...FORMAT, field('g'), float]],
  ['text', [...FORMAT, field('ssd'), fc.oneof(json(textOf('a😀')), fc.constantFrom('null', '[1]'))]],
  [
    'templates',
    ['str_format($0, "é", $1, ["x", {"a": 1}])', '$0.format("é", $1, ["x", {"a": 1}])', template, smallInt],
  ],
])('formats %s', (_, comparison) => expectAgreement(comparison));
