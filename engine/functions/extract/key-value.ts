import { attempt, PatternError } from '../../python/errors.ts';
import { compileRegex, escapeRegex, type Match, type Regex } from '../../python/regex/index.ts';
import { tokenizeRegex } from '../../python/regex/tokens.ts';
import type { Context } from '../../runtime/context.ts';
import { defineStep } from '../../runtime/define.ts';
import type { Field } from '../../runtime/field.ts';
import { p } from '../../runtime/params.ts';
import { t } from '../../runtime/types.ts';
import type { WriteMode } from '../../runtime/write-mode.ts';
import { character } from '../csv-params.ts';
import { modeParam } from '../write.ts';
import { dataFields } from './data-fields.ts';
import { createNextKeyTest } from './next-key.ts';
import { isWhitespace, KEY_CHARACTERS, type PairFinder, pairScanner, VALUE_CHARACTERS } from './pair-scanner.ts';

const separator = t.pattern('regex', 'regex', (source) => {
  const regex = compileRegex(source);
  if (regex.groupCount > 0) throw new PatternError('a separator cannot have a capturing group; write (?:...)');
  if (!attempt(() => compileRegex(`(?:${source})`)))
    throw new PatternError("a separator's flags need a group of their own, such as (?i:...)");
  return regex;
});

/** Gives the set of all other characters. */
const separatorSet = t.pattern('characters', undefined, (members) => {
  const others = `[^${members}]`;
  const isOneSet = tokenizeRegex(others).find(({ kind }) => kind === 'setClose')?.to === others.length;
  if (!isOneSet || !attempt(() => compileRegex(others)))
    throw new PatternError('list the separators as inside [...], with a backslash before any ], - or \\');
  return others;
});

interface PairSyntax {
  readonly findPairs: PairFinder;
  readonly fieldFor: (key: string, place: number) => Field | null;
}

function writePairs(context: Context, sources: readonly Field[], syntax: PairSyntax, mode: WriteMode): void {
  for (const source of sources) {
    const text = context.event.get(source);
    if (text === undefined) continue;
    syntax.findPairs(text, (key, value, place, isValueNextKey) => {
      if (isValueNextKey) context.warnOfValue('key-as-value');
      const field = syntax.fieldFor(key, place);
      if (field) context.write(field, value, mode);
    });
  }
}

/**
 * Group 1 of `pair` is the key. It starts only where a run of key characters does, which keeps the search linear.
 * Group 2 is an unquoted value, which ends the match.
 */
function regexFinder(pair: Regex, separator: Regex, valueIn: (match: Match) => string): PairFinder {
  const isNextKey = createNextKeyTest(separator);
  const isValueNextKey = (text: string, { 0: pairText, 2: value, index }: Match): boolean => {
    if (value === undefined) return false;
    const valueOffset = index + pairText.length - value.length;
    return isWhitespace(text, valueOffset - 1) && isNextKey(text, valueOffset);
  };
  return (text, visit) => {
    if (text.includes(separator.literal ?? ''))
      pair.forEach(text, (match, place) =>
        visit(match[1] as string, valueIn(match), place, isValueNextKey(text, match)),
      );
  };
}

export function quotedPairFinder(sep: Regex, quote: string, escapes: boolean): PairFinder {
  const mark = escapeRegex(quote);
  const quoted = escapes ? `(?:[^${mark}\\\\]|\\\\${mark}|\\\\(?!${mark}))*` : `[^${mark}]*`;
  // A separator that is itself a blank would otherwise be tried at each place in a run of them.
  const gap = `(?${sep.testFull(' ') || sep.testFull('\t') ? '>' : ':'}\\s*(?:${sep.source})\\s*)`;
  const key = `(?<![${KEY_CHARACTERS}])([${KEY_CHARACTERS}]+)`;
  const pair = compileRegex(`${key}${gap}(?:([${VALUE_CHARACTERS}]+)|${mark}(${quoted})${mark})`);
  return regexFinder(pair, sep, (match) => {
    const inQuotes = match[3];
    if (inQuotes === undefined) return match[2] as string;
    return (escapes ? inQuotes.replaceAll(`\\${quote}`, quote) : inQuotes).trim();
  });
}

const fields = p.required(t.oneOrMany(t.field), 'The field or fields to read.');
const naming = {
  prefix: p.default(t.string, '', 'Goes before each new name.'),
  suffix: p.default(t.string, '', 'Goes after each new name.'),
  mode: modeParam('fill-auto'),
};

export const keyValueExtractors = [
  defineStep({
    name: 'e_kv',
    doc: 'Makes a field of each `key=value` found anywhere in the text. An unquoted value ends at the first character that is not a letter, a digit or one of `_-.%~`. Nothing is URL-decoded.',
    params: {
      fields,
      sep: p.default(separator, '=', 'What stands between key and value, as a regex. Blanks may surround it.'),
      quote: p.default(character, '"', 'Encloses a value that has other characters.'),
      escape: p.default(t.bool, false, 'A backslash before a quote makes it part of the value.'),
      ...naming,
    },
    examples: [
      {
        source: 'e_kv("url", prefix="q_")',
        input: { url: '/find?term=tea&page=2' },
        event: { url: '/find?term=tea&page=2', q_term: 'tea', q_page: '2' },
      },
      {
        source: 'e_kv("line", sep=":")',
        input: { line: 'cause: "disk full"' },
        event: { line: 'cause: "disk full"', cause: 'disk full' },
      },
    ],
    prepareFrom: ['sep', 'quote', 'escape', 'prefix', 'suffix'],
    prepare({ sep, quote, escape: escapes, prefix, suffix }): PairSyntax {
      const general = quotedPairFinder(sep, quote, escapes);
      return {
        findPairs: escapes ? general : pairScanner(sep.literal ?? '', quote, general),
        fieldFor: dataFields(prefix, suffix),
      };
    },
    run: ({ fields, mode }, context, syntax) => writePairs(context, fields, syntax, mode),
  }),

  defineStep({
    name: 'e_kv_delimit',
    doc: 'Makes a field of each key and value between separators. Values may hold any other character; quotes are not special.',
    params: {
      fields,
      pair_sep: p.default(separatorSet, '\\s', 'The characters that each end a pair, written as inside `[...]`.'),
      kv_sep: p.default(separator, '=', 'What stands between key and value, as a regex.'),
      ...naming,
    },
    examples: [
      {
        source: 'e_kv_delimit("line", pair_sep=";")',
        input: { line: 'path=/a b;code=7' },
        event: { line: 'path=/a b;code=7', path: '/a b', code: '7' },
      },
    ],
    prepareFrom: ['pair_sep', 'kv_sep', 'prefix', 'suffix'],
    prepare({ pair_sep: other, kv_sep, prefix, suffix }): PairSyntax {
      const pair = compileRegex(`(?<!${other})(${other}+)(?:${kv_sep.source})(${other}+)`);
      return {
        findPairs: regexFinder(pair, kv_sep, (match) => match[2] as string),
        fieldFor: dataFields(prefix, suffix),
      };
    },
    run: ({ fields, mode }, context, syntax) => writePairs(context, fields, syntax, mode),
  }),
];
