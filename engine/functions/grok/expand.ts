import { PatternError, type Span } from '../../python/errors.ts';
import { limits } from '../../python/limits.ts';
import { escapeRegex } from '../../python/regex/index.ts';
import { MAX_PATTERN_LENGTH } from '../../python/regex/parse.ts';
import { isGroupName } from '../../python/regex/tokens.ts';
import { likelyTypoOf } from '../../python/typo.ts';
import { GROK_PATTERNS } from './patterns.ts';

/** A third part, as in Logstash's `%{INT:size:int}`, changes nothing: fields are text. */
export const REFERENCE = /%\{(?!\d+\})(\w+)(?::([^:{}]*)(?::\w+)?)?\}/g;

class Expander {
  readonly #expanded = new Map<string, string>();
  /** The names being expanded, outermost first. */
  readonly #path: string[] = [];
  /** The reference in the user's pattern that is being expanded. */
  #span: Span = { from: 0, to: 0 };
  private readonly extra: ReadonlyMap<string, string>;

  constructor(extra: ReadonlyMap<string, string>) {
    this.extra = extra;
  }

  expand(pattern: string, literal: boolean): string {
    const between = literal ? escapeRegex : String;
    let regex = '';
    let end = 0;
    for (const { 0: written, 1: name = '', 2: field, index } of pattern.matchAll(REFERENCE)) {
      const before = between(pattern.slice(end, index));
      end = index + written.length;
      if (this.#path.length === 0) this.#span = { from: index, to: end };
      if (field !== undefined && !isGroupName(field))
        throw this.#fault(`in ${written}, the field's name takes letters, digits and _, and cannot start with a digit`);
      const body = this.#definition(name);
      const isEnclosed = /(?<!\\)\($/.test(before) && pattern[end] === ')';
      regex += before + (field ? `(?P<${field}>${body})` : isEnclosed ? body : `(?:${body})`);
      if (regex.length > MAX_PATTERN_LENGTH)
        throw this.#fault(`the pattern expands past the limit of ${MAX_PATTERN_LENGTH} characters`);
    }
    return regex + between(pattern.slice(end));
  }

  #definition(name: string): string {
    const known = this.#expanded.get(name);
    if (known !== undefined) return known;
    const definition = this.extra.get(name) ?? GROK_PATTERNS[name]?.[1];
    if (definition === undefined) throw this.#unknown(name);
    if (this.#path.includes(name))
      throw this.#fault(`${name} is defined by itself: ${[...this.#path, name].join(' > ')}`);
    if (this.#path.length >= limits.scriptNesting)
      throw this.#fault(`definitions nest deeper than the limit of ${limits.scriptNesting} levels`);
    this.#path.push(name);
    const body = this.expand(definition, false);
    this.#path.pop();
    this.#expanded.set(name, body);
    return body;
  }

  #unknown(name: string): PatternError {
    const meant = likelyTypoOf(name, [...this.extra.keys(), ...Object.keys(GROK_PATTERNS)]);
    const message = `there is no grok pattern named ${name}${meant ? `; did you mean ${meant}?` : ''}`;
    if (this.#path.length > 0) return this.#fault(message);
    const from = this.#span.from + '%{'.length;
    return new PatternError(message, {
      parameter: 'pattern',
      span: { from, to: from + name.length },
      replacement: meant,
    });
  }

  #fault(message: string): PatternError {
    return new PatternError(message, { parameter: 'pattern', span: this.#span });
  }
}

/** Gives the regex that a grok pattern stands for. With `literal`, the text between references is escaped. */
export function expandGrok(pattern: string, literal = false, extra: ReadonlyMap<string, string> = new Map()): string {
  return new Expander(extra).expand(pattern, literal);
}
