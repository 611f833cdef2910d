import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { z } from 'zod';
import { messageOf } from '../python/errors.ts';

// Every later release must decrypt what these constants produce.
const CIPHER = 'aes-256-gcm';
const SCRYPT_SALT = 'sluice job secrets 1';
const SCRYPT_COST = { N: 2 ** 14, r: 8, p: 1 };
const KEY_BYTES = 32;
const KEY_ID_BYTES = 8;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** `data` is the nonce, the authentication tag and the encrypted bytes, in base64. */
export const ciphertextSchema = z.object({ keyId: z.string(), data: z.string() });
export type Ciphertext = z.infer<typeof ciphertextSchema>;

export interface KeySource {
  /** When its first key encrypts. `fallback`: only if no other source has a key. All of its keys decrypt. */
  readonly encrypts: 'always' | 'fallback' | 'never';
  /** Called at each use, so that a key file that is restored or made by another process needs no restart. */
  readKeys(): string[];
  /** Makes and saves a key, for a source that has none. */
  createKey?(): void;
}

export interface KeyringOptions {
  readonly sources: readonly KeySource[];
  /** Whether to delete ciphertexts under other keys. Otherwise they are kept, since other nodes may need them. */
  readonly removesOtherKeys: boolean;
  /** Tells the operator how to supply the key that secrets were encrypted with. */
  readonly restoreHint: string;
}

/** No usable key. The message says what to do. */
export class EncryptionKeyError extends Error {}

/** Encrypts and decrypts with the service's keys. A key is any text; the cipher's key and its id are derived from it. */
export class Keyring {
  readonly #options: KeyringOptions;
  readonly #derivedKeys = new Map<string, { id: string; bytes: Buffer }>();

  constructor(options: KeyringOptions) {
    this.#options = options;
  }

  /**
   * Gives a ciphertext for each encryption key. `context` is authenticated, and must be the same to decrypt.
   * `existing` are earlier ciphertexts of the same text, which are reused.
   */
  encrypt(text: string, context: string, existing: readonly Ciphertext[] = []): Ciphertext[] {
    const keys = this.#getEncryptionKeys();
    const result = existing.filter(
      ({ keyId }) => !this.#options.removesOtherKeys || keys.some(({ id }) => id === keyId),
    );
    for (const { id, bytes } of keys) {
      if (result.some(({ keyId }) => keyId === id)) continue;
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, bytes, nonce).setAAD(Buffer.from(context));
      const encrypted = Buffer.concat([cipher.update(text), cipher.final()]);
      result.push({ keyId: id, data: Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString('base64') });
    }
    return result;
  }

  decrypt(ciphertexts: readonly Ciphertext[], context: string): string {
    const reasons: string[] = [];
    for (const source of this.#options.sources) {
      for (const { id, bytes } of collectError(reasons, () => source.readKeys())?.map(this.#deriveKey) ?? []) {
        const ciphertext = ciphertexts.find(({ keyId }) => keyId === id);
        const text = ciphertext && collectError(reasons, () => decryptData(ciphertext.data, bytes, context));
        if (text !== undefined) return text;
      }
    }
    if (reasons.length === 0) reasons.push('This service does not have the key that they were encrypted with.');
    throw new EncryptionKeyError(`${reasons.join(' ')} ${this.#options.restoreHint}`);
  }

  #getEncryptionKeys() {
    const reasons: string[] = [];
    for (const use of ['always', 'fallback']) {
      const sources = this.#options.sources.filter(({ encrypts }) => encrypts === use);
      const keys = sources.flatMap((source) => collectError(reasons, () => readOrCreateKey(source)) ?? []);
      if (keys.length > 0) return keys.map(this.#deriveKey);
    }
    const hint = 'Start the service with SLUICE_ENCRYPTION_KEY or --encryption-key-file.';
    throw new EncryptionKeyError(['The service has no key to encrypt secrets with.', ...reasons, hint].join(' '));
  }

  /** Uses scrypt, since an operator's key may be a password. */
  readonly #deriveKey = (text: string) => {
    let key = this.#derivedKeys.get(text);
    if (!key) {
      const bytes = scryptSync(text, SCRYPT_SALT, KEY_BYTES + KEY_ID_BYTES, SCRYPT_COST);
      key = { id: bytes.toString('hex', KEY_BYTES), bytes: bytes.subarray(0, KEY_BYTES) };
      this.#derivedKeys.set(text, key);
    }
    return key;
  };
}

function readOrCreateKey(source: KeySource): string | undefined {
  if (source.readKeys().length === 0) source.createKey?.();
  return source.readKeys()[0];
}

/** Undefined if `action` throws; its message is then added to `messages`. */
function collectError<T>(messages: string[], action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    messages.push(messageOf(error));
    return undefined;
  }
}

function decryptData(data: string, key: Buffer, context: string): string {
  const bytes = Buffer.from(data, 'base64');
  try {
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
  } catch (cause) {
    throw new Error('Their ciphertext is damaged.', { cause });
  }
}
