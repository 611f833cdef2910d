import { DATE_PARTS, DEFAULT_TIME_PARTS, TIME_PART } from '../../runtime/suspect-values.ts';
import type { Call, Node, Script } from './tree.ts';

/** The directives whose output depends on each part. A weekday or a week number depends on the whole date. */
const DIRECTIVES_BY_PART = [
  [TIME_PART.year, /[CyYDFcxsaAuwjUWVgG]/],
  [TIME_PART.month, /[bBhmDFcxsaAuwjUWVgG]/],
  [TIME_PART.day, /[deDFcxsaAuwjUWVgG]/],
  [TIME_PART.zoneAbbreviation, /[szZ]/],
] as const;

const PARTS_BY_PROPERTY: Readonly<Record<string, number>> = {
  year: TIME_PART.year,
  month: TIME_PART.month,
  monthname: TIME_PART.month,
  monthshortname: TIME_PART.month,
  day: TIME_PART.day,
  hour: 0,
  minute: 0,
  second: 0,
  microsecond: 0,
  tzname: TIME_PART.zoneAbbreviation,
};

const getArgument = (call: Call, parameter: string): Node | undefined => call.args.get(parameter)?.[0]?.node;

function hasArgument(call: Call, parameter: string): boolean {
  const node = getArgument(call, parameter);
  return node !== undefined && node.constant?.value !== null;
}

function findPrintedParts(format: unknown): number {
  if (typeof format !== 'string') return DEFAULT_TIME_PARTS;
  const letters = Array.from(format.matchAll(/%[-_0^#:\dEO]*(.)/g), ([, letter]) => letter).join('');
  return DIRECTIVES_BY_PART.reduce((parts, [part, directives]) => (directives.test(letters) ? parts | part : parts), 0);
}

/** Returns the parts of the call's time argument that its result depends on, given the result's `usedParts`. */
function findArgumentParts(call: Call, usedParts: number): number {
  const getConstant = (parameter: string) => getArgument(call, parameter)?.constant?.value;
  switch (call.definition.name) {
    case 'dt_str':
    case 'dt_strftime':
      return findPrintedParts(getConstant('fmt')) | (hasArgument(call, 'tz') ? TIME_PART.zoneAbbreviation : 0);
    case 'dt_prop':
      return getConstant('props') === undefined
        ? DEFAULT_TIME_PARTS
        : (PARTS_BY_PROPERTY[String(getConstant('props'))] ?? DATE_PARTS);
    case 'dt_add':
      return (['year', 'month', 'day'] as const).reduce(
        (parts, name) => (hasArgument(call, name) ? parts & ~TIME_PART[name] : parts),
        usedParts,
      );
    case 'dt_astimezone':
      return getConstant('reset') ? usedParts & DATE_PARTS : (usedParts & DATE_PARTS) | TIME_PART.zoneAbbreviation;
    case 'dt_parse':
    case 'dt_truncate':
      return usedParts;
    default:
      return DEFAULT_TIME_PARTS;
  }
}

/**
 * Returns, by site, the `TIME_PART` flags of a call's time argument that can affect the script's result. An assumed
 * part needs no warning if the enclosing calls replace or discard it, as `dt_add(..., year=2024)` does the year.
 */
export function findUsedTimeParts({ calls }: Script): ReadonlyMap<number, number> {
  const resultParts = new Map<number, number>();
  const argumentParts = new Map<number, number>();
  // A call's site is numbered before those of its arguments.
  const timeCalls = calls.filter(({ definition }) => definition.name.startsWith('dt_')).sort((a, b) => a.site - b.site);
  for (const call of timeCalls) {
    const usedParts = resultParts.get(call.site) ?? DEFAULT_TIME_PARTS;
    const parts = call.definition.name === 'dt_strptime' ? usedParts : findArgumentParts(call, usedParts);
    argumentParts.set(call.site, parts);
    const argument = getArgument(call, 'value');
    if (argument?.kind !== 'call') continue;
    // `tz` gives its zone to a datetime that has none, except in dt_astimezone, which converts.
    const assignsZone = hasArgument(call, 'tz') && call.definition.name !== 'dt_astimezone';
    resultParts.set(argument.call.site, assignsZone ? (parts & DATE_PARTS) | TIME_PART.utcName : parts);
  }
  return argumentParts;
}
