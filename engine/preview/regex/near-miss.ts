import { attempt } from '../../python/errors.ts';
import { compileRegex, type Match, type Regex } from '../../python/regex/index.ts';
import { type Branch, branchesOf, type Part, referenceIn } from './parts.ts';
import type { Pattern } from './pattern.ts';
import type { Stop } from './types.ts';

export interface Found {
  readonly regex: Regex;
  readonly match: Match;
  /** Its groups are numbered as in the whole pattern; those of a later alternative are not. */
  readonly keepsNumbers: boolean;
}

interface NearMiss {
  readonly stop: Stop;
  /** The longest beginning of the pattern that matches, if any does. */
  readonly partial: Found | undefined;
}

/** A beginning that fails makes every longer one fail, so the longest that matches is found by halving. */
function inBranch(pattern: Pattern, opening: string, { from, parts }: Branch, text: string): NearMiss {
  const { written } = pattern;
  let partial: NearMiss['partial'];
  let matching = 0;
  for (let failing = parts.length + 1; failing - matching > 1;) {
    const middle = (matching + failing) >> 1;
    const { to, depth } = parts[middle - 1] as Part;
    const regex = attempt(() => compileRegex(pattern.expand(opening + written.slice(from, to) + ')'.repeat(depth))));
    const match = regex?.search(text);
    if (regex && match && !(pattern.isFull && match.index > 0))
      [matching, partial] = [middle, { regex, match, keepsNumbers: from === 0 }];
    else failing = middle;
  }

  const failed = parts[matching];
  const span = { from: failed?.from ?? written.length, to: failed?.to ?? written.length };
  // One letter of a word says little, so the rest of it is taken along.
  for (const part of failed?.isLiteral ? parts.slice(matching + 1) : []) {
    if (!part.isLiteral || part.from !== span.to) break;
    span.to = part.to;
  }
  const at = partial ? partial.match.index + partial.match[0].length : 0;
  return { partial, stop: { at, span, part: written.slice(span.from, span.to) } };
}

/** How far a pattern gets in a text that it does not match. It may backtrack, so it needs the watchdog. */
export function nearMiss(pattern: Pattern, text: string): NearMiss {
  const { written } = pattern;
  const { flags, branches } = branchesOf(written, pattern.notation);
  const best = branches
    .map((branch, at) => inBranch(pattern, at ? flags : '', branch, text))
    .reduce((a, b) => (b.stop.at > a.stop.at ? b : a));

  // A grok pattern for a whole line is opened up, to say which of its fields failed.
  const { span, part } = best.stop;
  const reference = pattern.notation === 'grok' ? referenceIn(part) : undefined;
  const definition = reference && !reference.field ? pattern.definitionOf(reference.name) : undefined;
  if (!definition || !pattern.expand(part).includes('(?P<')) return best;
  const opened = `${written.slice(0, span.from)}(?:${definition})${written.slice(span.to)}`;
  const inner = nearMiss({ ...pattern, written: opened }, text);
  return inner.stop.at > best.stop.at ? { partial: inner.partial, stop: { ...inner.stop, span } } : best;
}
