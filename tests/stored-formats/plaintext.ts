import { readFileSync } from 'node:fs';
import path from 'node:path';
import { listFiles } from './fixture-files.ts';
import { PARAMETER_SECRETS, WRITER_KEY } from './shop.ts';

export const FIXTURE_SECRETS = [...Object.values(PARAMETER_SECRETS), WRITER_KEY.secret];

/** The `secrets` that occur in the bytes of any file under `directory`. */
export function findPlaintext(directory: string, secrets = FIXTURE_SECRETS): string[] {
  const contents = listFiles(directory).map((file) => readFileSync(path.join(directory, file)));
  return secrets.filter((secret) => contents.some((bytes) => bytes.includes(secret)));
}
