import type { DuckDBValue } from '@duckdb/node-api';
import { sqlText } from '../../store/relation.ts';
import type { Execution } from '../execution.ts';
import { BLANKS, NUMBER_PATTERN } from './number-text.ts';
import type { FieldProfile } from './value.ts';

export const EMPTY_PROFILE: FieldProfile = {
  integerCount: 0,
  decimalCount: 0,
  blankCount: 0,
  textCount: 0,
  integerLength: 0,
  isText: false,
};

/** A value's class is one of these, or the length of a 64-bit integer's text. */
const CLASS = { decimal: -1, blank: -2, text: -3, oversizedInteger: 99 };
/** Up to this many distinct texts, such as "timeout" and "N/A", may be placeholders for missing numbers. */
const MAX_PLACEHOLDERS = 10;
/** An estimate of a distinct count that is above this rules out placeholders. */
const MAX_PLACEHOLDER_ESTIMATE = 3 * MAX_PLACEHOLDERS;

/** For a number or a blank in quotes. */
export function profileConstant(text: string): FieldProfile | undefined {
  if (BLANKS.includes(text)) return { ...EMPTY_PROFILE, blankCount: 1 };
  if (/^[+-]?\d+\.\d+$/.test(text)) return { ...EMPTY_PROFILE, decimalCount: 1 };
  if (!/^[+-]?\d+$/.test(text)) return undefined;
  const isOversized = BigInt.asIntN(64, BigInt(text)) !== BigInt(text);
  return { ...EMPTY_PROFILE, integerCount: 1, integerLength: isOversized ? Infinity : Math.min(text.length, 20) };
}

export const mergeProfiles = (a: FieldProfile, b: FieldProfile): FieldProfile => ({
  integerCount: a.integerCount + b.integerCount,
  decimalCount: a.decimalCount + b.decimalCount,
  blankCount: a.blankCount + b.blankCount,
  textCount: a.textCount + b.textCount,
  integerLength: Math.max(a.integerLength, b.integerLength),
  isText: a.isText || b.isText,
});

export const countNumbers = ({ integerCount, decimalCount }: FieldProfile) => integerCount + decimalCount;

const classify = (text: string) => `CASE WHEN ${text} IS NULL THEN NULL
  WHEN regexp_full_match(${text}, ${NUMBER_PATTERN}) THEN CASE
    WHEN contains(${text}, '.') OR contains(${text}, 'e') OR contains(${text}, 'E') THEN ${CLASS.decimal}
    WHEN strlen(${text}) < 19 THEN strlen(${text})
    WHEN TRY_CAST(${text} AS BIGINT) IS NULL THEN ${CLASS.oversizedInteger} ELSE 19 END
  WHEN ${text} IN (${BLANKS.map(sqlText)}) THEN ${CLASS.blank} ELSE ${CLASS.text} END`;

/** `histogram` is the JSON of a map from each class to its count. */
function createProfile(histogram: DuckDBValue | undefined): FieldProfile {
  const counts = Object.entries<number>(JSON.parse(String(histogram)) ?? {}).map(
    ([valueClass, count]) => [Number(valueClass), count] as const,
  );
  const countClasses = (matches: (valueClass: number) => boolean) =>
    counts.reduce((total, [valueClass, count]) => total + (matches(valueClass) ? count : 0), 0);
  const maxClass = Math.max(0, ...counts.map(([valueClass]) => valueClass));
  const profile = {
    integerCount: countClasses((valueClass) => valueClass > 0),
    decimalCount: countClasses((valueClass) => valueClass === CLASS.decimal),
    blankCount: countClasses((valueClass) => valueClass === CLASS.blank),
    textCount: countClasses((valueClass) => valueClass === CLASS.text),
    integerLength: maxClass === CLASS.oversizedInteger ? Infinity : maxClass,
    isText: false,
  };
  return { ...profile, isText: profile.textCount > countNumbers(profile) };
}

/** Profiles each of `sources`, which are expressions over the store's relation, in one pass. */
export async function profileFields(execution: Execution, sources: readonly string[]): Promise<FieldProfile[]> {
  const texts = sources.map((source, index) => `${source} AS v${index}`);
  const classes = sources.map((_, index) => `${classify(`v${index}`)} AS k${index}`);
  const values = `FROM (SELECT *, ${classes.join(', ')} FROM (SELECT ${texts.join(', ')} FROM (${execution.session.relation})))`;
  const selectTexts = (index: number) => `CASE WHEN k${index} = ${CLASS.text} THEN v${index} END`;
  const statistics = sources.map(
    (_, index) => `CAST(to_json(histogram(k${index})) AS VARCHAR), approx_count_distinct(${selectTexts(index)})`,
  );
  const [row = []] = await execution.rows(`SELECT ${statistics.join(', ')} ${values}`);

  const profiles: FieldProfile[] = [];
  for (const index of sources.keys()) {
    const profile = createProfile(row[2 * index]);
    if (profile.isText && countNumbers(profile) > 1 && Number(row[2 * index + 1]) <= MAX_PLACEHOLDER_ESTIMATE) {
      const numbers = `CASE WHEN k${index} >= ${CLASS.decimal} THEN v${index} END`;
      const [[hasPlaceholders] = []] = await execution.rows(
        `SELECT count(DISTINCT ${selectTexts(index)}) < least(count(DISTINCT ${numbers}), ${MAX_PLACEHOLDERS + 1}) ${values}`,
      );
      profile.isText = !hasPlaceholders;
    }
    profiles.push(profile);
  }
  return profiles;
}
