import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { GROK_SAMPLES } from '../../../tests/support/grok-samples.ts';
import { PatternError } from '../../python/errors.ts';
import { compileRegex } from '../../python/regex/index.ts';
import { expandGrok } from './expand.ts';
import { GROK_PATTERNS } from './patterns.ts';

const search = (pattern, text) => compileRegex(expandGrok(pattern)).search(text);

describe('grok', () => {
  it.each(Object.keys(GROK_PATTERNS))('compiles %s', (name) => {
    expect(compileRegex(expandGrok(`%{${name}:found}`)).names.get('found')).toBe(1);
  });

  it('has a sample for each of the 304 names', () => {
    expect(GROK_SAMPLES.map(({ name }) => name).sort()).toEqual(Object.keys(GROK_PATTERNS).sort());
    expect(GROK_SAMPLES).toHaveLength(304);
  });

  it.each(GROK_SAMPLES)('matches and captures the sample of $name', ({ name, line, match, captures }) => {
    const regex = compileRegex(expandGrok(`%{${name}}`));
    const groups = regex.search(line);
    expect(groups?.[0]).toBe(match);
    expect(Object.fromEntries(Array.from(regex.names, ([field, index]) => [field, groups[index]]))).toEqual(captures);
  });

  it.each([
    ['IP', 'to 2001:db8::7 now', '2001:db8::7'],
    ['IPV4', '192.0.2.256 192.0.2.25', '192.0.2.25'],
    ['NUMBER', 'x -1.50s', '-1.50'],
    ['QS', String.raw`say "a \"b\"" x`, String.raw`"a \"b\""`],
    ['DATE', '2024-05-06', '24-05-06'],
    ['TIMESTAMP_ISO8601', 'at 2024-05-06T07:08:09.5+02:00', '2024-05-06T07:08:09.5+02:00'],
    ['URI', '<https://example.com:8443/a?b=1 >', 'https://example.com:8443/a?b=1'],
    ['EXTRACTJSON', 'got {"a": [1, {"b": null}]} back', '{"a": [1, {"b": null}]}'],
    ['LOGLEVEL', '[WARNING]', 'WARNING'],
  ])('finds %s', (name, text, found) => {
    expect(search(`%{${name}}`, text)[0]).toBe(found);
  });

  it('gives up on a long path without trying every way to split it', () => {
    expect(search('%{UNIXPATH}#', `/${'a'.repeat(200)}`)).toBeNull();
  });

  const doubling = Array.from({ length: 40 }, (_, at) => [`P${at}`, at ? `%{P${at - 1}}%{P${at - 1}}` : 'x']);

  it.each([
    ['%{NUMBR}', [], 'did you mean NUMBER'],
    ['%{HAPROXYHTP}', [], 'did you mean HAPROXYHTTP'],
    ['%{INT:a.b}', [], "field's name"],
    ['%{A}', Object.entries({ A: '%{B}', B: '%{A}' }), 'A > B > A'],
    ['%{P39}', doubling, 'past the limit'],
  ])('refuses %s', (pattern, extra, message) => {
    expect(() => expandGrok(pattern, false, new Map(extra))).toThrow(message);
  });

  it('answers any text with a regex or a PatternError', async () => {
    const pieces = fc.string({ unit: fc.constantFrom(...'%{}:()\\a1', '%{', '%{A}', '%{INT', '%{constructor}') });
    await fc.assert(
      fc.property(pieces, fc.boolean(), pieces, (pattern, literal, definition) => {
        try {
          compileRegex(expandGrok(pattern, literal, new Map([['A', definition]])));
        } catch (error) {
          expect(error).toBeInstanceOf(PatternError);
        }
      }),
      { numRuns: 500 },
    );
  });
});
