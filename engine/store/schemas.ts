// The catalog's records that both back ends store. Every later release must read them.

import { z } from 'zod';
import type { StoreError } from './errors.ts';
import type { Logstore, Project, SavedCheckpoint, Settings } from './types.ts';

export const cursorSchema = z.int().nonnegative();
const settingsSchema = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  'expected a JSON object',
);

/** Given for one of `Records` that is no JSON object, so that no list fails. `parseRecord` rejects it. */
export const UNREADABLE_RECORD: Settings = Object.freeze({});

export const toSettings = (value: unknown): Settings => settingsSchema.safeParse(value).data ?? UNREADABLE_RECORD;

const times = { createTime: z.number(), modifyTime: z.number() };

export const logstoreRefSchema = z.object({ project: z.string(), logstore: z.string() });

export const projectSchema: z.ZodType<Project> = z.looseObject({
  name: z.string(),
  description: z.string(),
  owner: z.string(),
  ...times,
});

export const logstoreSchema: z.ZodType<Logstore> = z.looseObject({
  ...logstoreRefSchema.shape,
  retentionDays: z.int().positive(),
  shards: z.array(z.object({ id: z.int().nonnegative(), beginKey: z.string(), endKey: z.string() })).min(1),
  topic: z.string().optional(),
  settings: settingsSchema,
  index: settingsSchema.optional(),
  ...times,
});

/**
 * Stands for a checkpoint whose record is damaged: reading its cursor throws `error`. So its consumer is blocked
 * instead of starting over, and the logstore's other consumers go on.
 */
export function createDamagedCheckpoint(
  key: Omit<SavedCheckpoint, 'cursor' | 'updateTime'>,
  error: StoreError,
): SavedCheckpoint {
  return {
    ...key,
    updateTime: 0,
    get cursor(): never {
      throw error;
    },
  };
}
