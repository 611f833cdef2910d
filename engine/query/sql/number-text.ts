// Reads numbers from text. A cast alone would also accept "0x10", "1_000", " 1" and "nan".
import { bigint, double, type NameSource, using, type Value } from './value.ts';

export const INTEGER_PATTERN = String.raw`'[+-]?\d+'`;
export const NUMBER_PATTERN = String.raw`'[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?'`;

/** What logs write for a missing number. */
export const BLANKS = ['', '-', 'null'];

/** NULL unless `sql` is the text of a 64-bit integer. */
export const parseBigint = (names: NameSource, sql: string): Value =>
  using(names, sql, (text) =>
    bigint(`(CASE WHEN regexp_full_match(${text}, ${INTEGER_PATTERN}) THEN TRY_CAST(${text} AS BIGINT) END)`),
  );

/** NULL unless `sql` is the text of a number. */
export const parseDouble = (names: NameSource, sql: string): Value =>
  using(names, sql, (text) =>
    double(`(CASE WHEN regexp_full_match(${text}, ${NUMBER_PATTERN}) THEN TRY_CAST(${text} AS DOUBLE) END)`),
  );
