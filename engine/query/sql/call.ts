import { invalid } from '../errors.ts';
import { cast } from './cast.ts';
import { asNumber, condition, ordered, unify } from './coerce.ts';
import {
  type Context,
  duckType,
  getDeclaredField,
  getIntegerShare,
  isNumber,
  type Type,
  timestamp,
  typeName,
  using,
  type Value,
} from './value.ts';
import { narrowWide } from './wide-number.ts';

/** Turns a DuckDB aggregate or window call into a column, adding the DISTINCT, FILTER and OVER that the user wrote. */
export type Gather = (name: string, args: string[], options?: { secondsAgo: number }) => string;

/** A function's or operator's arguments. Each getter takes a position from 0 and refuses the wrong type. */
export class Call {
  readonly context: Context;
  readonly name: string;
  readonly args: readonly Value[];

  constructor(context: Context, name: string, args: readonly Value[]) {
    this.context = context;
    this.name = name;
    this.args = args;
  }

  has(index: number): boolean {
    return index < this.args.length;
  }

  value(index: number): Value {
    return this.args[index] ?? this.refuse(index, 'given');
  }

  refuse(index: number, wanted: string): never {
    const type = this.args[index]?.type;
    throw invalid(`Argument ${index + 1} of ${this.name} must be ${wanted}${type ? `; it is ${typeName(type)}` : ''}.`);
  }

  /** The argument, or a NULL of the type. */
  #typed(index: number, nullAs: Type, value = this.value(index)): Value {
    return value.type.kind === 'null' ? { sql: `CAST(${value.sql} AS ${duckType(nullAs)})`, type: nullAs } : value;
  }

  text(index: number): string {
    const value = this.#typed(index, { kind: 'varchar' });
    const { sql, type } = getDeclaredField(value.type) ? cast(this.context, value, { kind: 'varchar' }) : value;
    return type.kind === 'varchar' ? sql : this.refuse(index, 'varchar');
  }

  /** A bigint or a double. */
  number(index: number): Value {
    return narrowWide(this.exactNumber(index));
  }

  /** A bigint, a double or a wide number. */
  exactNumber(index: number): Value {
    const value = this.#typed(index, { kind: 'bigint' }, asNumber(this.context, this.value(index)));
    return isNumber(value.type) ? value : this.refuse(index, 'a number');
  }

  double(index: number): string {
    return cast(this.context, this.number(index), { kind: 'double' }).sql;
  }

  integer(index: number): string {
    const value = this.exactNumber(index);
    if (!getIntegerShare(value.type)) this.refuse(index, 'a whole number');
    return cast(this.context, value, { kind: 'bigint' }).sql;
  }

  condition(index: number): string {
    return condition(this.value(index), this.name);
  }

  ordered(index: number): Value {
    return ordered(this.context, this.value(index));
  }

  /** A timestamp, from one, a date, seconds since 1970 or text. */
  time(index: number): Value {
    const value = narrowWide(this.ordered(index));
    if (value.type.kind === 'timestamp') return value;
    if (value.type.kind === 'bigint') return timestamp(`epoch_ms(${value.sql} * 1000)`);
    if (value.type.kind === 'double') return timestamp(`epoch_ms(CAST(round(${value.sql} * 1000) AS BIGINT))`);
    if (!['varchar', 'date', 'null'].includes(value.type.kind)) this.refuse(index, 'a time');
    return cast(this.context, value, { kind: 'timestamp' });
  }

  array(index: number): { sql: string; type: Type; of: Type } {
    const { sql, type } = this.#typed(index, { kind: 'array', of: { kind: 'null' } });
    return type.kind === 'array' ? { sql, type, of: type.of } : this.refuse(index, 'an array');
  }

  map(index: number): { sql: string; key: Type; of: Type } {
    const { sql, type } = this.value(index);
    return type.kind === 'map' ? { sql, key: type.key, of: type.of } : this.refuse(index, 'a map');
  }

  constantText(index: number): string {
    const { constant } = this.value(index);
    return typeof constant === 'string' ? constant : this.refuse(index, 'a constant in single quotes');
  }

  constantInteger(index: number, least: number, most: number): number {
    const { constant } = this.value(index);
    if (typeof constant === 'bigint' && constant >= least && constant <= most) return Number(constant);
    throw invalid(`Argument ${index + 1} of ${this.name} must be a constant from ${least} to ${most}.`);
  }

  choice<T extends string>(index: number, choices: readonly T[]): T {
    const given = this.constantText(index).toLowerCase();
    const chosen = choices.find((choice) => choice === given);
    if (!chosen) throw invalid(`Argument ${index + 1} of ${this.name} must be one of ${choices.join(', ')}.`);
    return chosen;
  }

  unified(values: readonly Value[] = this.args) {
    return unify(this.context, values, this.name);
  }

  using(sql: string, body: (name: string) => Value): Value {
    return using(this.context, sql, body);
  }
}
