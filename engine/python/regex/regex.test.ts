import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { patternSoup, patterns, texts } from '../../../tests/support/regexes.ts';
import { attempt, LimitError, PatternError } from '../errors.ts';
import { WATCHDOG_NEEDED, withoutWatchdog } from '../watchdog.ts';
import { Backtracker } from './backtrack.ts';
import { compileRegex, escapeRegex } from './index.ts';
import { parseRegex } from './parse.ts';
import { tokenizeRegex } from './tokens.ts';

const r = String.raw;
const plain = (match) => match && { at: match.index, groups: [...match] };

describe('search', () => {
  it.each([
    ['POSIX classes', '[[:alpha:]_]+[[:digit:]]', '1é_a2', ['é_a2']],
    ['a negated POSIX class', '[[:^space:]]+', ' 日: ', ['日:']],
    ['a POSIX class in ASCII', '(?a)[[:lower:]]+', 'Aéb', ['b']],
    ['$ before a last line break', 'a$', 'a\n', ['a']],
    ['. on a carriage return and an emoji', '..', '\r😀', ['\r😀']],
    ['Unicode words', r`\b\w+\b`, '«café»', ['café']],
    ['ASCII words', r`(?a)\w+`, 'café', ['caf']],
    ['a verbose pattern', '(?x) a b # note', 'ab', ['ab']],
    ['case in one part', '(?i:é)b', '日ÉB Éb', ['Éb']],
    ['a group of an earlier round', '(?:(a)|b)+', 'ab', ['ab', 'a']],
    ['an empty round', '(a*)*', 'aa', ['aa', '']],
    ['a reference to a group that took no part', r`(a)?b\1`, 'b', null],
    ['a reference that ignores case', r`(?i:(a)\1)`, 'aA', ['aA', 'a']],
    ['a condition', '(<)?a(?(1)>|!)', '<a!', ['a!', undefined]],
    ['an atomic group', '(?>a+)(a|b)', 'aa ab', ['ab', 'b']],
    ['an atomic group after a lookbehind with a boundary', r`(?<=\ba)b++`, '日 abb', ['bb']],
    ['one name on two groups', '(?P<n>a)(?<n>b)?(c)', 'abc', ['abc', 'b', 'c']],
    ['deep recursion', '^(?P<p><(?P>p)?>)(?<=(>))$', `${'<'.repeat(40)}${'>'.repeat(39)}`, null],
  ])('handles %s', (_, source, text, groups) => {
    expect(plain(compileRegex(source).search(text))?.groups ?? null).toEqual(groups);
  });

  it('recurses to any depth', () => {
    expect(compileRegex('(?P<p><(?P>p)?>)').testFull('<'.repeat(500) + '>'.repeat(500))).toBe(true);
  });

  it('refuses recursion that never ends', () => {
    expect(() => compileRegex('(?P<p>(?P>p))').test('a')).toThrow(LimitError);
  });

  it('looks for a longer match after an empty one', () => {
    expect(
      compileRegex('|a')
        .matchAll('a')
        .map((match) => match[0]),
    ).toEqual(['', 'a', '']);
  });

  it('gives the spans of groups', () => {
    const regex = compileRegex('(x)?b(c+)');
    expect(regex.spans('abcc', regex.search('abcc'))).toEqual([{ from: 1, to: 4 }, undefined, { from: 2, to: 4 }]);
  });

  it('gives by every fast path what the backtracker gives', async () => {
    await fc.assert(
      fc.property(patterns, texts, (source, text) => {
        const regex = attempt(() => compileRegex(source));
        fc.pre(regex !== undefined);
        const expected = new Backtracker(parseRegex(source)).search(text, 0);
        expect([plain(regex.search(text)), regex.test(text)]).toEqual([plain(expected), expected !== null]);
      }),
      { numRuns: 500 },
    );
  });

  it('gives for a repeated group what the backtracker gives', async () => {
    const repeated = fc
      .tuple(patterns, fc.constantFrom('*', '+', '*?', '{2,}', '{0,2}'), fc.constantFrom('', 'b', '$', '(a)'))
      .map(([body, repeat, after]) => `(?:${body})${repeat}${after}`);
    await fc.assert(
      fc.property(repeated, fc.array(texts, { minLength: 5, maxLength: 5 }), (source, samples) => {
        const regex = attempt(() => compileRegex(source));
        fc.pre(regex !== undefined);
        const backtracker = new Backtracker(parseRegex(source));
        for (const text of samples) {
          const expected = backtracker.search(text, 0);
          expect([plain(regex.search(text)), regex.test(text)]).toEqual([plain(expected), expected !== null]);
        }
      }),
      { numRuns: 150 },
    );
  });

  it("gives by the backtracker's short cuts what it gives a character at a time", async () => {
    // A set inside a sequence is not taken as a span, and a pattern that may open with anything is tried everywhere.
    const disguised = (node) => {
      if (node.kind === 'set') return { kind: 'sequence', items: [node] };
      if (node.items) return { ...node, items: node.items.map(disguised) };
      return node.body ? { ...node, body: disguised(node.body) } : node;
    };
    const nothing = parseRegex('(?s).{0}').root;
    await fc.assert(
      fc.property(patterns, texts, fc.nat(1), (source, text, leastEnd) => {
        const tree = attempt(() => parseRegex(source));
        fc.pre(tree !== undefined);
        const slow = new Backtracker({ ...tree, root: { kind: 'sequence', items: [nothing, disguised(tree.root)] } });
        const quick = new Backtracker(tree);
        expect(plain(quick.search(text, 0))).toEqual(plain(slow.search(text, 0)));
        expect(plain(quick.matchAt(text, 0, leastEnd))).toEqual(plain(slow.matchAt(text, 0, leastEnd)));
      }),
      { numRuns: 500 },
    );
  });

  it('matches any escaped text', async () => {
    await fc.assert(fc.property(fc.string(), (text) => compileRegex(`(?x)${escapeRegex(text)}`).testFull(text)));
  });
});

describe('faults', () => {
  it.each([
    ['[[:letter:]]', '[:letter:]', 'no class'],
    ['a(b', '(', 'never closed'],
    ['a)', ')', 'closes no group'],
    ['[z-a]', 'z-a', 'not a range'],
    ['*.log', '*', 'nothing to repeat'],
    [r`a\q`, r`\q`, 'bad escape'],
    [r`(a)\2`, r`\2`, 'no group 2'],
    ['(?<=a+)b', '(?<=a+)', 'fixed number'],
    ['a(?i)', '(?i)', 'must start'],
    ['(?P<a-b>x)', '(?P<a-b>', 'group name'],
  ])('marks the fault in %s', (source, part, message) => {
    const from = source.indexOf(part);
    expect(() => compileRegex(source)).toThrow(
      expect.objectContaining({
        message: expect.stringContaining(message),
        fault: expect.objectContaining({ span: { from, to: from + part.length } }),
      }),
    );
  });

  it('refuses deep nesting', () => {
    expect(() => compileRegex('('.repeat(5000))).toThrow('nest deeper');
  });

  it('answers any text with tokens that cover it, and a regex or a PatternError', async () => {
    await fc.assert(
      fc.property(fc.oneof(patternSoup, fc.string({ unit: 'binary' })), texts, (source, text) => {
        expect(
          tokenizeRegex(source)
            .map((token) => token.text)
            .join(''),
        ).toBe(source);
        try {
          compileRegex(source).matchAll(text);
        } catch (error) {
          expect(error).toBeInstanceOf(PatternError);
        }
      }),
      { numRuns: 1000 },
    );
  });
});

describe('the watchdog', () => {
  const searchUnwatched = (source, length) => withoutWatchdog(() => compileRegex(source).search('!'.repeat(length)));

  it.each([
    ['(a+)+$', 30],
    ['(?:a|a)*b', 30],
    ['(?:a|aa)+b', 60],
    ['(?:a?){30}a{30}', 30],
    [`${'a?'.repeat(30)}b`, 30],
    ['(?=(?:aaaa|aaaa)+b)', 120],
    ['.*a.*a.*b', 1000],
    [r`\s+$`, 100_000],
  ])('is needed for %s on %d characters', (source, length) => {
    expect(() => searchUnwatched(source, length)).toThrow(WATCHDOG_NEEDED);
  });

  it.each([
    [r`(\S+) (\S+) "([^"]*)"`, 1000],
    [r`(?:\w+\.)+:`, 500],
    [r`^\d+`, 1_000_000],
  ])('is not needed for %s on %d characters', (source, length) => {
    expect(searchUnwatched(source, length)).toBeNull();
  });

  it('is needed for one event only once its search has proved long', () => {
    const search = (text) => withoutWatchdog(() => compileRegex('(a+)+$').search(text), 'one event');
    expect([...search('a'.repeat(60))]).toEqual(['a'.repeat(60), 'a'.repeat(60)]);
    expect(() => search(`${'a'.repeat(60)}!`)).toThrow(WATCHDOG_NEEDED);
  });

  it('does not change what is found', async () => {
    await fc.assert(
      fc.property(patterns, texts, (source, text) => {
        // The lookahead matches at once, but makes the pattern's time unbounded.
        const regex = attempt(() => compileRegex(`${source}(?=|(?:a|a)*b)`));
        fc.pre(regex !== undefined);
        const find = () => regex.matchAll(text).map(plain);
        let unwatched: unknown;
        try {
          unwatched = withoutWatchdog(find, 'one event');
        } catch (error) {
          fc.pre(error !== WATCHDOG_NEEDED);
          throw error;
        }
        expect(unwatched).toEqual(find());
      }),
      { numRuns: 300 },
    );
  });
});

it.each([
  [String.raw`\p{Han}+`, 'id 日志 é', '日志'],
  [String.raw`[\p{Lu}\d]+`, 'abÉ7c', 'É7'],
  [String.raw`\PL+`, 'é-1日', '-1'],
  [String.raw`(?>[^\P{Han}志]+)x`, '志日x', '日x'],
])('takes the Unicode property in %s', (pattern, text, found) => {
  expect(compileRegex(pattern).search(text)?.[0]).toBe(found);
});

it('rejects an unknown Unicode property', () => {
  expect(() => compileRegex(String.raw`\p{Hann}`)).toThrow('no category or script named Hann');
});
