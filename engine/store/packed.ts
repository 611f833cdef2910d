/*
 * Names and values packed into one text: for each pair, PAIR_START, the name, NAME_END, the value.
 * Within a name or value, those two characters and ESCAPE itself are written as in ESCAPES.
 * All else stands as it is, so SQL finds a field or a word by searching the text, with no parsing.
 */

export const PAIR_START = '\x1e';
export const NAME_END = '\x1f';
export const ESCAPE = '\x1d';

export const ESCAPES = [
  [ESCAPE, `${ESCAPE}\x01`],
  [PAIR_START, `${ESCAPE}\x02`],
  [NAME_END, `${ESCAPE}\x03`],
] as const;

export function escapePacked(text: string): string {
  return ESCAPES.reduce((done, [plain, escaped]) => done.replaceAll(plain, escaped), text);
}

function unescapePacked(text: string): string {
  return ESCAPES.reduceRight((done, [plain, escaped]) => done.replaceAll(escaped, plain), text);
}

/** Reads a `__fields__` or `__tags__` value. */
export function unpack(packed: string): { names: string[]; values: string[] } {
  const names: string[] = [];
  const values: string[] = [];
  for (let start = 0; start < packed.length;) {
    const middle = packed.indexOf(NAME_END, start);
    const next = packed.indexOf(PAIR_START, middle);
    const end = next < 0 ? packed.length : next;
    names.push(packed.slice(start + 1, middle));
    values.push(packed.slice(middle + 1, end));
    start = end;
  }
  if (!packed.includes(ESCAPE)) return { names, values };
  return { names: names.map(unescapePacked), values: values.map(unescapePacked) };
}
