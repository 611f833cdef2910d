export type GrokPattern = readonly [description: string, definition: string];

/**
 * Patterns by name. They keep the cloud's quirks, such as a full stop that matches any character. They have unnamed
 * groups exactly where the cloud's do, because those shift the numbers of a rule's own groups.
 */
export type GrokFamily = Readonly<Record<string, GrokPattern>>;

/** Returns a reference to `patternName` for each of the space-separated `fieldNames`. */
export function captureEach(patternName: string, fieldNames: string): string[] {
  return fieldNames.split(' ').map((fieldName) => `%{${patternName}:${fieldName}}`);
}

/** Returns an alternation of references to `patternNames`, in order. */
export function matchAny(patternNames: readonly string[]): string {
  return patternNames.map((name) => `%{${name}}`).join('|');
}

export const parenthesize = (regex: string): string => String.raw`\(${regex}\)`;
export const bracket = (regex: string): string => String.raw`\[${regex}\]`;

/** Logs write a hyphen for an absent value, which is then not captured. */
export const allowHyphen = (regex: string): string => `(?:${regex}|-)`;

export const captureRequestLine = (targetPatternName: string): string =>
  `%{WORD:verb} %{${targetPatternName}:request}(?: HTTP/%{NUMBER:httpversion})?|%{DATA:rawrequest}`;
