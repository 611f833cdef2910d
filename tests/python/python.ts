import { execFileSync } from 'node:child_process';

/**
 * The vendor's language predates later changes to Python, and users' rules must keep their results. For example,
 * `strptime` in Python 3.15 refuses a day with no year, which every syslog timestamp has.
 */
const REFERENCE_VERSION = '3.11';

/**
 * Calls `answer(*row)`, which `definition` must define, on each row in the reference interpreter.
 * Gives the `repr` of each result, or 'raises'.
 */
export function askPython(definition: string, rows: readonly (readonly unknown[])[]): string[] {
  const script = `
import json, sys, warnings
if "%d.%d" % sys.version_info[:2] != "${REFERENCE_VERSION}":
    sys.exit(f"PYTHON is version {sys.version.split()[0]}; expected ${REFERENCE_VERSION}.")
warnings.simplefilter("ignore")
${definition}
def outcome(row):
    try:
        return repr(answer(*row))
    except Exception:
        return "raises"
json.dump([outcome(row) for row in json.load(sys.stdin)], sys.stdout)
`;
  const options = {
    input: JSON.stringify(rows),
    maxBuffer: 2 ** 28,
    env: { ...process.env, TZ: 'UTC', PYTHONUTF8: '1' },
  };
  return JSON.parse(
    execFileSync(process.env.PYTHON ?? `python${REFERENCE_VERSION}`, ['-c', script], options).toString(),
  );
}
