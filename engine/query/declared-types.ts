import { z } from 'zod';

/** The type that a logstore's index declares for a field, or for a key within a JSON field. */
export interface DeclaredType {
  type: 'long' | 'double' | 'text';
  /** For a JSON key: the field that holds the JSON, and the keys that lead to the value. */
  jsonPath?: { field: string; keys: string[] };
}

/** By column name. That of a JSON key is `field.key`. */
export type DeclaredTypes = ReadonlyMap<string, DeclaredType>;

const keySchema = z.object({ type: z.enum(['long', 'double', 'text']) });
const keysSchema = z.record(z.string(), z.unknown());
const indexSchema = z.object({ keys: keysSchema });
const jsonKeySchema = z.object({ type: z.literal('json'), json_keys: keysSchema });

/** `index` is stored as the client sent it. An entry that declares none of the three types is skipped. */
export function parseDeclaredTypes(index: unknown): DeclaredTypes {
  const declaredTypes = new Map<string, DeclaredType>();
  for (const [field, config] of Object.entries(indexSchema.safeParse(index).data?.keys ?? {})) {
    const key = keySchema.safeParse(config).data;
    if (key) declaredTypes.set(field, key);
    for (const [path, jsonConfig] of Object.entries(jsonKeySchema.safeParse(config).data?.json_keys ?? {})) {
      const jsonKey = keySchema.safeParse(jsonConfig).data;
      if (jsonKey) declaredTypes.set(`${field}.${path}`, { ...jsonKey, jsonPath: { field, keys: path.split('.') } });
    }
  }
  return declaredTypes;
}
