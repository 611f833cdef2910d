import { fieldSql, tagSql } from '../../store/relation.ts';
import type { DeclaredTypes } from '../declared-types.ts';
import { invalid } from '../errors.ts';
import { TAG_PREFIX } from '../events.ts';
import type { Execution } from '../execution.ts';
import { sameName } from './ast.ts';
import { EMPTY_PROFILE, profileFields } from './field-profile.ts';
import { jsonScalar } from './functions/json.ts';
import { parseBigint, parseDouble } from './number-text.ts';
import { bigint, type Context, type FieldProfile, type Value, varchar } from './value.ts';

const BUILT_IN = new Map([
  ['__time__', bigint('__time__')],
  ['__source__', varchar('__source__')],
  ['__topic__', varchar('__topic__')],
  ['__time_ns_part__', bigint('__time_ns_part__')],
]);
const LISTED_BUILT_IN = ['__time__', '__source__', '__topic__'];

/** The logstore's columns, and what is known of their values. */
export class Fields {
  readonly #names: string[];
  /** Each used field's SQL over the store's relation. */
  readonly #sources = new Map<string, string>();
  readonly #profiles = new Map<string, FieldProfile>();
  readonly #declaredTypes: DeclaredTypes;
  readonly #unexamined = new Set<string>();
  /** Names that were used, and that no event has. */
  readonly missing = new Set<string>();

  constructor({ fields, tags }: { fields: string[]; tags: string[] }, declaredTypes: DeclaredTypes = new Map()) {
    this.#declaredTypes = declaredTypes;
    this.#names = [...new Set([...LISTED_BUILT_IN, ...fields, ...tags.map((tag) => TAG_PREFIX + tag)])];
  }

  get names(): readonly string[] {
    return this.#names;
  }

  get anyEvents(): boolean {
    return this.#names.length > LISTED_BUILT_IN.length;
  }

  /** The value, over the store's relation, of a field or of a path into a JSON field. */
  find(context: Context, given: string): Value | undefined {
    const builtIn = BUILT_IN.get(given.toLowerCase());
    if (builtIn) return builtIn;
    const name = this.#spelling(given);
    if (name !== undefined) return this.#field(context, name, storedSql(name));
    const [head = '', ...keys] = given.split('.');
    const holder = keys.length > 0 ? this.#spelling(head) : undefined;
    if (holder === undefined) return undefined;
    return this.#field(context, [holder, ...keys].join('.'), jsonScalar(context, storedSql(holder), keys).sql);
  }

  absent(context: Context, name: string): Value {
    this.missing.add(name);
    return this.#field(context, name, 'CAST(NULL AS VARCHAR)');
  }

  #field(context: Context, name: string, sql: string): Value {
    const declared = this.#declaredTypes.get(name)?.type;
    if (declared === 'long') return { ...parseBigint(context, sql), type: { kind: 'bigint', declaredField: name } };
    if (declared === 'double') return { ...parseDouble(context, sql), type: { kind: 'double', declaredField: name } };
    this.#sources.set(name, sql);
    return { sql, type: { kind: 'varchar', fields: [name] } };
  }

  #spelling(given: string): string | undefined {
    if (this.#names.includes(given)) return given;
    const [name, other] = this.#names.filter((known) => sameName(known, given));
    if (other !== undefined)
      throw invalid(`"${given}" could be the field "${name}" or "${other}". Write it in the same case.`);
    return name;
  }

  /** Returns an empty profile for a field that `examine` has yet to read. */
  getProfile(name: string): FieldProfile {
    if (!this.#profiles.has(name) && !this.missing.has(name)) this.#unexamined.add(name);
    return this.#profiles.get(name) ?? EMPTY_PROFILE;
  }

  /** Reads the fields whose profile was asked for. False if there were none. */
  async examine(execution: Execution): Promise<boolean> {
    const names = [...this.#unexamined];
    if (names.length === 0) return false;
    this.#unexamined.clear();
    const profiles = await profileFields(
      execution,
      names.map((name) => `${this.#sources.get(name)}`),
    );
    for (const [index, name] of names.entries()) {
      const profile = profiles[index] ?? EMPTY_PROFILE;
      this.#profiles.set(name, this.#declaredTypes.get(name)?.type === 'text' ? { ...profile, isText: true } : profile);
    }
    return true;
  }
}

const storedSql = (name: string) =>
  name.startsWith(TAG_PREFIX)
    ? `coalesce(${fieldSql(name)}, ${tagSql(name.slice(TAG_PREFIX.length))})`
    : fieldSql(name);
