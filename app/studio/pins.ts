import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { getEventDigest } from '../../engine/preview/detail.ts';
import type { EventDetail, ResultIdentity } from '../../engine/preview/types.ts';
import { WorkspaceError } from '../../engine/workspace/files.ts';
import { filesIn } from '../../engine/workspace/job.ts';
import { readState, writeState } from './state-file.ts';
import type { OpenJob } from './workspace.ts';

const MAX_PINS = 200;
const GLIMPSE_LENGTH = 300;

export const pinId = z.string().regex(/^[0-9a-f]{32}$/);

/** `version` changes when the sample does. */
export const pinSource = z.object({ sample: z.string(), version: z.string() });

const storedPin = pinSource.extend({
  /** The index at which the event was last seen. The sample may have changed since, so `fields` identifies it. */
  input: z.int().nonnegative(),
  /** Which piece or copy was selected. A pin without one is on the event itself. */
  identity: z.array(z.string()).readonly().default([]),
  pinnedAt: z.number(),
  fields: z.array(z.tuple([z.string(), z.string()]).readonly()).readonly(),
});

type PinSource = z.infer<typeof pinSource>;
type StoredPin = z.infer<typeof storedPin>;

export interface Pin extends PinSource {
  readonly id: string;
  readonly input: number;
  readonly identity: ResultIdentity;
  readonly inputDigest: string;
  /** The start of its fields, as one text. */
  readonly glimpse: string;
}

/** Pins are copies of logs, so they stay out of the workspace. A file each, so that two windows lose none. */
const getPinsDirectory = (job: OpenJob): string => path.join(job.stateFolder, 'pins');
const getPinFile = (job: OpenJob, id: string): string => path.join(getPinsDirectory(job), id);

export async function listPins(job: OpenJob): Promise<Pin[]> {
  const pins: (Pin & { pinnedAt: number })[] = [];
  for (const id of await filesIn(getPinsDirectory(job))) {
    const stored = pinId.safeParse(id).success && (await readState(getPinFile(job, id), storedPin));
    if (!stored) continue;
    const { fields, ...rest } = stored;
    const glimpse = fields.map(([name, value]) => `${name}: ${value.slice(0, GLIMPSE_LENGTH)}`).join('\n');
    pins.push({ ...rest, id, inputDigest: getEventDigest(fields), glimpse: glimpse.slice(0, GLIMPSE_LENGTH) });
  }
  return pins.sort((a, b) => a.pinnedAt - b.pinnedAt);
}

export async function addPin(job: OpenJob, source: PinSource, { before, after, identity }: EventDetail): Promise<void> {
  if ((await filesIn(getPinsDirectory(job))).length >= MAX_PINS)
    throw new WorkspaceError(`A job holds up to ${MAX_PINS} pins. Make them a test, or unpin some.`);
  const pin = { ...source, input: after.id.input, identity, pinnedAt: Date.now(), fields: before };
  await writePin(job, randomBytes(16).toString('hex'), pin);
}

export async function writePin(job: OpenJob, id: string, pin: StoredPin): Promise<void> {
  await writeState(getPinFile(job, id), pin);
}

export async function readPin(job: OpenJob, id: string): Promise<StoredPin> {
  const stored = await readState(getPinFile(job, id), storedPin);
  if (!stored) throw new WorkspaceError('One of these events is no longer pinned.');
  return stored;
}

export async function removePins(job: OpenJob, ids: readonly string[]): Promise<void> {
  for (const id of ids) await rm(getPinFile(job, id), { force: true });
}
