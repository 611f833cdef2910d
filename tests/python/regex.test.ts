import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { attempt } from '../../engine/python/errors.ts';
import { compileRegex, escapeRegex } from '../../engine/python/regex/index.ts';
import { findAll, split, substitute } from '../../engine/python/regex/operations.ts';
import { compileTemplate } from '../../engine/python/regex/template.ts';
import { repr } from '../../engine/python/repr.ts';
import { patternSoup, patterns, texts } from '../support/regexes.ts';
import { askPython } from './python.ts';

function differences(definition, rows, answer) {
  const expected = askPython(`import re\n${definition}`, rows);
  return rows
    .map((row, at) => ({ row, python: expected[at], sluice: attempt(() => repr(answer(...row))) ?? 'raises' }))
    .filter(({ python, sluice }) => python !== sluice)
    .sort((a, b) => a.row[0].length - b.row[0].length)
    .slice(0, 8);
}

const MATCHING = `
def answer(p, s):
    groups = lambda m: m and [m[0], *m.groups()]
    return [groups(re.search(p, s)), groups(re.fullmatch(p, s)), re.findall(p, s), re.sub(p, r"<\\g<0>>", s), re.split(p, s)]`;

function matching(source, text) {
  const regex = compileRegex(source);
  const groups = (match) => match && Array.from(match, (group) => group ?? null);
  const marked = substitute(regex, text, compileTemplate('<\\g<0>>', regex, 'replace'), 0);
  return [
    groups(regex.search(text)),
    groups(regex.fullMatch(text)),
    findAll(regex, text),
    marked,
    split(regex, text, 0),
  ];
}

it('searches, lists, replaces and splits as Python does', async () => {
  expect(differences(MATCHING, await fc.sample(fc.tuple(patterns, texts), { numRuns: 5000 }), matching)).toEqual([]);
}, 120_000);

it('reads and rejects the patterns that Python does', async () => {
  expect(differences(MATCHING, await fc.sample(fc.tuple(patternSoup, texts), { numRuns: 10_000 }), matching)).toEqual(
    [],
  );
}, 120_000);

it('reads templates as Python does', async () => {
  const templates = fc.string({ unit: fc.constantFrom(...'\\\\\\01238nqé$-', '\\g<', '>', '\\g<n>', '\\g<2>') });
  const regex = compileRegex('(?P<n>a)(b)?');
  const replace = (template) => substitute(regex, 'a ab', compileTemplate(template, regex, 'replace'), 0);
  const rows = (await fc.sample(fc.tuple(templates), { numRuns: 3000 })).filter(
    ([template]) => !template.includes('<-'),
  );
  expect(differences('answer = lambda t: re.sub("(?P<n>a)(b)?", t, "a ab")', rows, replace)).toEqual([]);
});

it('escapes as Python does', () => {
  const rows = Array.from({ length: 256 }, (_, code) => [String.fromCharCode(code)]);
  expect(differences('answer = re.escape', rows, escapeRegex)).toEqual([]);
});
