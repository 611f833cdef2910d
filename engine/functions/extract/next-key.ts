import { compileRegex, type Regex } from '../../python/regex/index.ts';

/**
 * Tells whether the unquoted value at `valueOffset`, which follows whitespace, is really the next pair's key, as `src`
 * is in `out= src=1`.
 */
export type NextKeyTest = (text: string, valueOffset: number) => boolean;

/** Bounds the work for each pair. */
const MAX_LOOKAHEAD_LENGTH = 256;

export function createNextKeyTest(separator: Regex): NextKeyTest {
  // Where whitespace is the separator, every value is followed by one.
  if (separator.testFull(' ') || separator.testFull('\t')) return () => false;
  const mark = `(?:${separator.source})`;
  // Group 1 is the whitespace before the separator. A doubled separator is Base64 padding; `//` starts a URL.
  const nextPair = compileRegex(String.raw`\A[^\W\d][\w.\-]*+(\s*+)${mark}(?!${mark}|//)((?<=\s)|\s|\Z)?`);
  const spacedSeparator = compileRegex(String.raw`${mark}(?:(?<=\s)|\s)`);
  const isEqualsSign = separator.source.includes('=');

  /** Whether the text's own style is `key: value`, judging by its first separator and the count of spaced ones. */
  const hasSpacedStyle = (text: string): boolean => {
    const [first, second] = spacedSeparator.matchAll(text, 2);
    return second !== undefined && first?.index === separator.search(text)?.index;
  };

  return (text, valueOffset) => {
    const match = nextPair.search(text.slice(valueOffset, valueOffset + MAX_LOOKAHEAD_LENGTH));
    if (!match) return false;
    // A text spaces its separators alike: in `key = YWI=`, the second sign belongs to the value.
    const before = text.slice(Math.max(0, valueOffset - MAX_LOOKAHEAD_LENGTH), valueOffset).trimEnd();
    const isSpacedBefore = /\s[^\s\w]+$/.test(before);
    const isNextSpacedBefore = match[1] !== '';
    if (isSpacedBefore !== isNextSpacedBefore) return false;
    // In `host: db:5432 user: kim`, the colon after `db` is part of a value.
    return isEqualsSign || match[2] !== undefined || !hasSpacedStyle(text.slice(0, MAX_LOOKAHEAD_LENGTH));
  };
}
