import { JsonScanner } from './json-object.ts';

const DELIMITERS = /[\s,]*/y;

function skipDelimiters(line: string, offset: number): number {
  DELIMITERS.lastIndex = offset;
  DELIMITERS.test(line);
  return DELIMITERS.lastIndex;
}

/**
 * Splits a line of JSON objects, or of arrays that contain objects, into the objects and the arrays' items. A last
 * object that is invalid is returned as it is. Returns undefined for any other line.
 */
export function splitJsonSequence(line: string): string[] | undefined {
  if (!/^[\s,]*[{[]/.test(line)) return undefined;
  const scanner = new JsonScanner(line);
  const values: string[] = [];
  let isInArray = false;
  for (let start = skipDelimiters(line, 0), end = 0; start < line.length; start = skipDelimiters(line, end)) {
    const character = line[start];
    if (character === (isInArray ? ']' : '[')) {
      isInArray = !isInArray;
      end = start + 1;
      continue;
    }
    if (!isInArray && character !== '{') return undefined;
    end = scanner.valueEnd(start, 0);
    if (end < 0) {
      if (character !== '{' || values.length === 0) return undefined;
      end = line.length;
    }
    values.push(line.slice(start, end));
  }
  return !isInArray && values.some((value) => value.startsWith('{')) ? values : undefined;
}
