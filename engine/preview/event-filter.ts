import { compileQuery } from '../functions/search/query.ts';
import { type QueryToken, tokenizeQuery } from '../functions/search/tokens.ts';
import { PatternError } from '../python/errors.ts';
import { compileRegex } from '../python/regex/index.ts';
import { withWatchdog } from '../python/watchdog.ts';
import type { Result } from './results.ts';
import type { FilterStatus } from './types.ts';

/** For the results of one chunk. */
const FILTER_TIMEOUT_MS = 1000;
const DELIMITED_REGEX = /^\/(?<pattern>.+)\/(?<flags>[ims]*)$/s;
/** Constructs that mark a regex even without slashes: `^GET`, `5\d\d`, `a.*b`, `GET|POST`. */
const REGEX_CONSTRUCT = /^\^|\\[dws]|\.[*+]|\w\|\w/;

type ResultTest = (result: Result) => boolean;

export class FilterTimeoutError extends Error {}

function matchAnyText(test: (text: string) => boolean): ResultTest {
  return ({ event, failure }) =>
    event.values.some(test) || event.names.some(test) || (failure !== undefined && test(failure.message));
}

/** A search has an operator. Two words in a row, as in "error: connection refused", are plain text. */
function isSearch(tokens: readonly QueryToken[]): boolean {
  const isValue = (token: QueryToken | undefined): boolean => token?.kind === 'word' || token?.kind === 'quoted';
  const hasOperator = tokens.some(({ kind }) => kind === 'operator' || kind === 'and' || kind === 'or');
  return hasOperator && !tokens.some((token, index) => isValue(token) && isValue(tokens[index + 1]));
}

function compileRegexTest(pattern: string, flags?: string): ResultTest {
  const regex = compileRegex(flags ? `(?${flags})${pattern}` : pattern);
  return matchAnyText((text) => regex.test(text));
}

function compileSearchTest(query: string): ResultTest {
  const test = compileQuery(query);
  return ({ event }) => test(event);
}

/** Returns the readings of `text` other than plain text, the likeliest first. */
function* listInterpretations(text: string): Generator<readonly [FilterStatus['syntax'], () => ResultTest]> {
  const delimited = DELIMITED_REGEX.exec(text)?.groups;
  if (delimited?.pattern) {
    const { pattern, flags } = delimited;
    yield ['regex', () => compileRegexTest(pattern, flags)];
    return;
  }
  // In a search, a regex is quoted or follows `~=`.
  const isRegex = !text.includes('~=') && REGEX_CONSTRUCT.test(text.replaceAll(/"[^"]*"/g, ''));
  if (isRegex) yield ['regex', () => compileRegexTest(text)];
  if (isSearch(tokenizeQuery(text))) yield ['search', () => compileSearchTest(text)];
}

/** The event list's filter: plain text, a regex or an `e_search` query. Text that occurs literally always matches. */
export class EventFilter {
  readonly status: FilterStatus = { syntax: 'text' };
  readonly #textTest: ResultTest;
  readonly #patternTest: ResultTest | undefined;
  #hasTimedOut = false;

  constructor(text: string) {
    const lowerCaseText = text.toLowerCase();
    this.#textTest = matchAnyText((candidate) => candidate.toLowerCase().includes(lowerCaseText));
    for (const [syntax, compile] of listInterpretations(text.trim())) {
      try {
        this.#patternTest = compile();
        this.status = { syntax };
        break;
      } catch (error) {
        if (!(error instanceof PatternError)) throw error;
        this.status = {
          syntax: 'text',
          error: `Matched as plain text, since it is not a valid ${syntax}: ${error.message}.`,
        };
      }
    }
  }

  /** Throws a `FilterTimeoutError` if the pattern exceeds its time limit, and on every call after that. */
  apply(results: readonly Result[]): Result[] {
    const patternTest = this.#patternTest;
    if (!patternTest) return results.filter(this.#textTest);
    let matches: Result[] = [];
    this.#hasTimedOut ||= !withWatchdog(FILTER_TIMEOUT_MS, () => {
      matches = results.filter((result) => patternTest(result) || this.#textTest(result));
    });
    if (!this.#hasTimedOut) return matches;
    throw new FilterTimeoutError(`The filter ran for more than ${FILTER_TIMEOUT_MS} ms. Simplify its regex.`);
  }
}
