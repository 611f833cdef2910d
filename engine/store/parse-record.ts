import type { ZodType } from 'zod';
import { StoreError } from './errors.ts';
import { UNREADABLE_RECORD } from './schemas.ts';
import type { RecordRef, Records } from './types.ts';

function createDamagedError(key: string | RecordRef, reason: string): StoreError {
  const name = typeof key === 'string' ? key : `${key.project}/${key.key}`;
  return new StoreError('damaged', `The stored record "${name}" is damaged (${reason}).`);
}

/** Gives the value, or a `StoreError` with the code `damaged` that names `key` and the first invalid property. */
export function safeParseRecord<T>(schema: ZodType<T>, key: string | RecordRef, value: unknown): T | StoreError {
  if (value === UNREADABLE_RECORD) return createDamagedError(key, 'expected a JSON object');
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // A Zod message does not quote the value, which may be a secret.
  const [issue] = result.error.issues;
  return createDamagedError(key, [issue?.path.join('.'), issue?.message].filter(Boolean).join(': '));
}

/** As `safeParseRecord`, but throws the error. */
export function parseRecord<T>(schema: ZodType<T>, key: string | RecordRef, value: unknown): T {
  const result = safeParseRecord(schema, key, value);
  if (result instanceof StoreError) throw result;
  return result;
}

/** Undefined if there is no such record. Rejects as `parseRecord` throws. */
export async function readRecord<T>(records: Records, ref: RecordRef, schema: ZodType<T>): Promise<T | undefined> {
  const value = await records.get(ref);
  return value && parseRecord(schema, ref, value);
}
