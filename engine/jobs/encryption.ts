// Moves a job's secrets between its definition and the `encryptedSecrets` of its record.

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { HIDDEN_VALUE, isSetting, type JobDefinition } from '../protocol/jobs.ts';
import type { Store } from '../store/types.ts';
import { findSecrets } from './find-secrets.ts';
import { listStoredJobs, type StoredJob, tryParseJob } from './job-record.ts';
import { EncryptionKeyError, type Keyring } from './keyring.ts';
import { jobKey, unlessMissing } from './records.ts';
import type { Job } from './types.ts';

/** A job with its secrets in its definition. If `secretsError` is set they are placeholders, and it must not run. */
export type DecryptedJob = Job & { secretsError?: string };

/** The plaintext, as JSON: each secret by its path, which is `source`, `destination`, `sink/<name>` or `parameter/<name>`. */
const secretsSchema = z.record(z.string(), z.string());

const PARAMETER_PATH = 'parameter/';

/** Copies `definition`, with `replace` applied to each key secret and each parameter of a transformation. */
function mapValues(definition: JobDefinition, replace: (path: string, value: string) => string): JobDefinition {
  const copy = structuredClone(definition);
  if (copy.type === 'ScheduledSQL') {
    const { configuration } = copy;
    configuration.destAccessKeySecret &&= replace('destination', configuration.destAccessKeySecret);
    return copy;
  }
  const { configuration } = copy;
  const { parameters = {} } = configuration;
  configuration.accessKeySecret &&= replace('source', configuration.accessKeySecret);
  for (const sink of configuration.sinks) sink.accessKeySecret &&= replace(`sink/${sink.name}`, sink.accessKeySecret);
  for (const [name, value] of Object.entries(parameters)) parameters[name] = replace(PARAMETER_PATH + name, value);
  return copy;
}

/** Takes out every value that replies hide, and any other parameter that holds a secret. */
function extractSecrets(definition: JobDefinition) {
  const configuration = definition.type === 'ETL' ? definition.configuration : undefined;
  const parameterSecrets = configuration?.openParameters?.length ? findSecrets(configuration).byParameter : undefined;
  const isPlain = (name: string) =>
    isSetting(name) || (configuration?.openParameters?.includes(name) && !parameterSecrets?.has(name));
  const secrets: Record<string, string> = {};
  const remainder = mapValues(definition, (path, value) => {
    if (!value || (path.startsWith(PARAMETER_PATH) && isPlain(path.slice(PARAMETER_PATH.length)))) return value;
    secrets[path] = value;
    return HIDDEN_VALUE;
  });
  return { remainder, secrets };
}

/** The paths of the secrets that are still placeholders. */
export function listMissingSecrets(definition: JobDefinition): string[] {
  const { secrets } = extractSecrets(definition);
  return Object.keys(secrets).filter((path) => secrets[path] === HIDDEN_VALUE);
}

/** Throws an `EncryptionKeyError` if the job has secrets and the service has no key. */
export function encryptJob(job: Job, keyring: Keyring): StoredJob {
  const { remainder, secrets } = extractSecrets(job.definition);
  if (Object.keys(secrets).length === 0) return job;
  return { ...job, definition: remainder, encryptedSecrets: keyring.encrypt(JSON.stringify(secrets), job.id) };
}

export function decryptJob({ encryptedSecrets, ...job }: StoredJob, keyring: Keyring): DecryptedJob {
  if (!encryptedSecrets) return job;
  try {
    const secrets = secretsSchema.parse(JSON.parse(keyring.decrypt(encryptedSecrets, job.id)));
    return { ...job, definition: mapValues(job.definition, (path, value) => secrets[path] ?? value) };
  } catch (error) {
    if (!(error instanceof EncryptionKeyError)) throw error;
    const hint = 'If the key is lost, publish the job again with its secrets.';
    return { ...job, secretsError: `Cannot decrypt the job's secrets. ${error.message} ${hint}` };
  }
}

function encryptWithCurrentKeys(job: StoredJob, keyring: Keyring): StoredJob {
  const { encryptedSecrets: existing, id } = job;
  if (!existing) return encryptJob(job, keyring);
  try {
    return { ...job, encryptedSecrets: keyring.encrypt(keyring.decrypt(existing, id), id, existing) };
  } catch (error) {
    // The job is held with the reason.
    if (error instanceof EncryptionKeyError) return job;
    throw error;
  }
}

/**
 * Encrypts the secrets that an earlier release stored as plaintext, and re-encrypts the others if the keys have changed.
 * Each job is one atomic update. Rejects with an `EncryptionKeyError` if there is plaintext and no key.
 */
export async function encryptStoredJobs({ catalog, records }: Store, keyring: Keyring): Promise<void> {
  for (const { name: project } of await catalog.listProjects()) {
    for (const job of (await listStoredJobs(records, project).catch(unlessMissing)) ?? []) {
      if (isDeepStrictEqual(encryptWithCurrentKeys(job, keyring), job)) continue;
      const ref = jobKey(project, job.definition.name);
      const update = records.update(ref, (value) => {
        // Another node may have changed or deleted it since it was listed.
        const current = value && tryParseJob(value);
        return current ? { ...encryptWithCurrentKeys(current, keyring) } : (value ?? null);
      });
      await update.catch(unlessMissing);
    }
  }
}
