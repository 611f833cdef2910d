import { StoreError } from '../store/errors.ts';
import type { RecordRef } from '../store/types.ts';
import type { Job } from './types.ts';

export const JOB_PREFIX = 'job/';

export function jobKey(project: string, name: string): RecordRef {
  return { project, key: JOB_PREFIX + name };
}

/** Where a job keeps what it has to remember, such as `hold/...`. These records are deleted with the job. */
export function stateKey({ project, id }: Job, part: string): RecordRef {
  return { project, key: `state/${id}/${part}` };
}

export function isMissing(error: unknown): boolean {
  return error instanceof StoreError && (error.code === 'project-missing' || error.code === 'logstore-missing');
}

/** For `catch`. */
export function unlessMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}
