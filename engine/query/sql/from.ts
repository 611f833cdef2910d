import { invalid } from '../errors.ts';
import { type Alias, type Source, sameName } from './ast.ts';
import { Call } from './call.ts';
import { translateCondition, translateExpression } from './expression.ts';
import { METRIC_COLUMNS, metricColumn } from './metrics.ts';
import type { Column, Relation, Scope, Surroundings, Translation } from './translation.ts';
import { getDeclaredField, type Value } from './value.ts';

interface Table {
  name: string | undefined;
  all(): Column[];
  find(name: string): Value | undefined;
  /** Only the logstore has this, and what selects its `*`: there, a name that no event has is NULL. */
  absent?: ((name: string) => Value | undefined) | undefined;
}

/** The tables of one FROM. */
export class From {
  readonly #translation: Translation;
  readonly #around: Surroundings;
  readonly #tables: Table[] = [];
  /** Call it last: the logstore gives only the columns that have been asked for. */
  readonly sql: () => string;

  constructor(translation: Translation, around: Surroundings, source: Source | undefined) {
    this.#translation = translation;
    this.#around = around;
    this.sql = source ? this.#add(source) : this.#addLogstore('log');
  }

  scope(clause: string): Scope {
    const find = (path: string[]) => this.#find(path);
    return { clause, definitions: this.#around.definitions, find, column: (path) => find(path) ?? this.#absent(path) };
  }

  /** What `*` or `table.*` stands for. */
  star(name: string | undefined): Column[] {
    return this.#starred(name).flatMap((table) => table.all());
  }

  /** Whether that depends on the events in the range. */
  isOpen(name: string | undefined): boolean {
    return this.#starred(name).some((table) => table.absent);
  }

  #starred(name: string | undefined): Table[] {
    const tables = this.#tables.filter((table) => name === undefined || sameName(table.name, name));
    if (tables.length === 0) throw invalid(`There is no table "${name}" in FROM.`);
    return tables;
  }

  /** A column's name without its table's. */
  nameOf(path: string[]): string {
    return this.#candidates(path).name;
  }

  #candidates(path: string[]): { tables: Table[]; name: string; qualified: boolean } {
    const named = path.length > 1 ? this.#tables.filter((table) => sameName(table.name, path[0])) : [];
    const qualified = named.length > 0;
    return { tables: qualified ? named : this.#tables, name: path.slice(qualified ? 1 : 0).join('.'), qualified };
  }

  #find(path: string[]): Value | undefined {
    const { tables, name, qualified } = this.#candidates(path);
    const found = onlyOne(
      tables.flatMap((table) => table.find(name) ?? []),
      name,
    );
    return found ?? (qualified ? tables[0]?.absent?.(name) : this.#around.column?.(path));
  }

  #absent(path: string[]): Value {
    const { tables, name } = this.#candidates(path);
    const value = tables.find((table) => table.absent)?.absent?.(name);
    if (value) return value;
    const names = tables.flatMap((table) => table.all().map((column) => column.name));
    throw invalid(`There is no column "${name}". The columns are ${names.join(', ')}.`);
  }

  #add(source: Source): () => string {
    const translation = this.#translation;
    const { definitions } = this.#around;
    if (source.kind === 'join') {
      const [left, right] = [this.#add(source.left), this.#add(source.right)];
      const on = source.on ? ` ON ${translateCondition(translation, this.scope('ON'), source.on)}` : '';
      return () => `${left()} ${source.type} JOIN ${right()}${on}`;
    }
    if (source.kind === 'derived')
      return this.#addRelation(translation.subquery(source.query, this.#around), source.alias);
    if (source.kind === 'unnest')
      return this.#addRelation(
        unnest(translation, translateExpression(translation, this.scope('UNNEST'), source.value)),
        source.alias,
      );
    const index = definitions.findLastIndex(({ name }) => sameName(name, source.name));
    const definition = definitions[index];
    if (definition) {
      const relation = translation.subquery(definition.query, { definitions: definitions.slice(0, index) });
      return this.#addRelation(relation, {
        name: source.alias.name ?? source.name,
        columns: source.alias.columns ?? definition.columns,
      });
    }
    const asMetrics = sameName(source.name, `${translation.logstore}.prom`);
    if (!asMetrics && !sameName(source.name, 'log') && !sameName(source.name, translation.logstore)) {
      throw invalid(
        `There is no table "${source.name}". A query reads only its own logstore, as log or "${translation.logstore}".`,
      );
    }
    if (source.alias.columns) throw invalid("The logstore's columns cannot be renamed in FROM.");
    return this.#addLogstore(source.alias.name ?? source.name, asMetrics);
  }

  #addRelation({ sql, columns: given, isOpen }: Relation, alias: Alias): () => string {
    if (alias.columns && alias.columns.length !== given.length) {
      throw invalid(`"${alias.name}" has ${given.length} columns, but ${alias.columns.length} are named.`);
    }
    const columns = given.map((column, i) => ({ ...column, name: alias.columns?.[i] ?? column.name }));
    const { fields } = this.#translation;
    // A path into a JSON field is no column of `*`, and is not NULL either.
    const absent = (name: string) =>
      fields.find(this.#translation, name) ? undefined : fields.absent(this.#translation, name);
    this.#tables.push({
      name: alias.name,
      absent: isOpen && !alias.columns ? absent : undefined,
      all: () => columns,
      find(name) {
        const exact = columns.filter((column) => column.name === name);
        return onlyOne(exact.length > 0 ? exact : columns.filter((column) => sameName(column.name, name)), name);
      },
    });
    const name = this.#translation.newName();
    return () => `(${sql}) AS ${name}`;
  }

  #addLogstore(alias: string, asMetrics = false): () => string {
    const translation = this.#translation;
    const { fields, range } = translation;
    const used = new Map<string, { source: string; column: Value }>();
    const use = ({ sql, type }: Value): Value => {
      const key = (type.kind === 'varchar' && type.fields?.[0]) || getDeclaredField(type) || sql;
      const entry = used.get(key) ?? { source: sql, column: { sql: translation.newName(), type } };
      used.set(key, entry);
      return entry.column;
    };
    const find = (name: string) => {
      const value = (asMetrics ? metricColumn(translation, name) : undefined) ?? fields.find(translation, name);
      return value && use(value);
    };
    const absent = (name: string) => use(fields.absent(translation, name));
    this.#tables.push({
      name: alias,
      find,
      absent,
      all: () => (asMetrics ? METRIC_COLUMNS : fields.names).map((name) => ({ ...(find(name) ?? absent(name)), name })),
    });
    // A SELECT needs some column.
    find('__time__');
    const name = translation.newName();
    return () => {
      const columns = Array.from(used.values(), ({ source, column }) => `${source} AS ${column.sql}`);
      return `(SELECT ${columns.join(', ')} FROM log WHERE __time__ >= ${range.from} AND __time__ < ${range.to}) AS ${name}`;
    };
  }
}

function onlyOne<T>([first, second]: T[], name: string): T | undefined {
  if (second) throw invalid(`More than one column is named "${name}". Put its table in front, or give it an alias.`);
  return first;
}

function unnest(translation: Translation, value: Value): Relation {
  const call = new Call(translation, 'UNNEST', [value]);
  const lists =
    value.type.kind === 'map'
      ? [
          { sql: `map_keys(${value.sql})`, of: value.type.key },
          { sql: `map_values(${value.sql})`, of: value.type.of },
        ]
      : [call.array(0)];
  const columns = lists.map(({ of }, i) => ({ name: `_col${i}`, sql: translation.newName(), type: of }));
  return { sql: `SELECT ${lists.map(({ sql }, i) => `unnest(${sql}) AS ${columns[i]?.sql}`).join(', ')}`, columns };
}
