import { dumpJson } from '../python/json-dump.ts';
import type { Dict, List } from '../python/values.ts';

/**
 * A list or dict that was read from JSON, and stands for the text that a field would hold for it.
 * Such a field is mostly expanded further and then dropped, so it is printed only if its text is asked for.
 */
export class Parsed {
  #text: string | undefined;
  readonly value: List | Dict;

  /** Printing it must not fail, and parsing that text must give an equal value. */
  constructor(value: List | Dict) {
    this.value = value;
  }

  get text(): string {
    this.#text ??= dumpJson(this.value);
    return this.#text;
  }
}

/** A field's value as an event holds it. */
export type Held = string | Parsed;

export const textOf = (held: Held): string => (typeof held === 'string' ? held : held.text);
