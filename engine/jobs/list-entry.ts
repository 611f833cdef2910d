import type { WireJob } from '../protocol/jobs.ts';
import { StoreError } from '../store/errors.ts';
import { nowInSeconds } from './clock.ts';
import type { Registry } from './registry.ts';
import type { Job } from './types.ts';

/** No job has this id, so no state records are stored under it. */
const UNUSED_JOB_ID = '0'.repeat(32);

/** A job whose state records are damaged is listed without its state, and with the error as a hold, so the list works. */
export async function describeListEntry(registry: Registry, job: Job): Promise<WireJob> {
  try {
    return await registry.describe(job, 'list');
  } catch (error) {
    if (!(error instanceof StoreError && error.code === 'damaged')) throw error;
    const { node } = registry.services.store.work;
    const entry = await registry.describe({ ...job, id: UNUSED_JOB_ID }, 'list');
    return { ...entry, holds: [{ node, cause: 'unavailable', message: error.message, since: nowInSeconds() }] };
  }
}
