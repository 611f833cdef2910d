// Where the keys that encrypt jobs' secrets come from. docs/running-jobs.md describes the choices.

import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { Keyring, type KeySource } from '../../engine/jobs/keyring.ts';
import { fileFault, sluiceHome } from '../../engine/workspace/files.ts';
import type { ServiceOptions } from './server.ts';

const KEY_VARIABLE = 'SLUICE_ENCRYPTION_KEY';
const KEY_FILE_NAME = 'encryption.key';
const MIN_KEY_LENGTH = 32;

/** One key a line. The first encrypts; the others are earlier keys. */
function parseKeys(text: string, origin: string): string[] {
  const keys = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const length = keys[0]?.length ?? MIN_KEY_LENGTH;
  if (length >= MIN_KEY_LENGTH) return keys;
  throw new Error(
    `The encryption key in ${origin} has ${length} characters; expected at least ${MIN_KEY_LENGTH}. "openssl rand -hex 32" makes one.`,
  );
}

function createFileSource(file: string, encrypts: KeySource['encrypts']): KeySource {
  return {
    encrypts,
    readKeys() {
      try {
        return parseKeys(readFileSync(file, 'utf8'), file);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        if (code === 'ENOENT') return [];
        throw code ? fileFault('read', file, error) : error;
      }
    },
    createKey() {
      try {
        mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
        // Appends, so that two processes that create it at once both use the first line.
        appendFileSync(file, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
      } catch (error) {
        throw fileFault('save', file, error);
      }
    },
  };
}

function isInside(directory: string, file: string): boolean {
  const relative = path.relative(directory, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

function findDefaultKeyFile(dataDirectory: string): string | undefined {
  return [sluiceHome(), path.join(homedir(), '.config', 'sluice')]
    .map((directory) => path.join(directory, KEY_FILE_NAME))
    .find((file) => !isInside(dataDirectory, file));
}

function getRestoreHint(isCluster: boolean, keyFile: string | undefined): string {
  const location = keyFile ? `in ${keyFile}` : `in ${KEY_VARIABLE}`;
  return isCluster
    ? `Every node needs the same key: copy it from a node that has it, and put it ${location}.`
    : `Put that key ${location}.`;
}

/** Throws if a key that the operator named cannot be used. A key file is created only when it is first needed. */
export function createKeyring({ dataFolder, encryptionKeyFile, kafka, key: rootKey }: ServiceOptions): Keyring {
  const variableKeys = parseKeys(process.env[KEY_VARIABLE] ?? '', KEY_VARIABLE);
  const namedPath = encryptionKeyFile || process.env[`${KEY_VARIABLE}_FILE`];
  const namedFile = namedPath ? path.resolve(namedPath) : undefined;
  if (namedFile && isInside(dataFolder, namedFile))
    throw new Error(`The encryption key file ${namedFile} is inside the data directory; expected a path outside it.`);
  const isExplicit = variableKeys.length > 0 || namedFile !== undefined;
  const defaultFile = encryptionKeyFile === false ? undefined : findDefaultKeyFile(dataFolder);

  const sources: KeySource[] = [{ encrypts: 'always', readKeys: () => variableKeys }];
  if (namedFile) sources.push(createFileSource(namedFile, 'always'));
  // Fails at start, instead of at the first job that has a secret.
  for (const source of sources) source.readKeys();
  // The defaults still decrypt when a key is named, so that secrets are re-encrypted with that key.
  if (defaultFile) sources.push(createFileSource(defaultFile, isExplicit ? 'never' : 'always'));
  // A root key from the environment is the one secret that nodes share outside Kafka. The embedded store avoids it,
  // since service.json in the data directory holds it while the service runs.
  const rootKeyUse = kafka ? 'always' : 'fallback';
  if (rootKey) sources.push({ encrypts: isExplicit ? 'never' : rootKeyUse, readKeys: () => [rootKey.secret] });

  const restoreHint = getRestoreHint(kafka !== undefined, isExplicit ? namedFile : defaultFile);
  return new Keyring({ sources, removesOtherKeys: isExplicit, restoreHint });
}
