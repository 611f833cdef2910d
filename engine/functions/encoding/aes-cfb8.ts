// AES-CFB8 (NIST SP 800-38A) on the ECB primitive, for Electron, whose BoringSSL lacks the mode.
// It costs a native call for each byte, so hosts that have the mode use their own.
import { createCipheriv } from 'node:crypto';
import { requireWatchdog } from '../../python/watchdog.ts';

const BLOCK_SIZE = 16;
const MAX_UNWATCHED_BYTES = 1024;

/** Each byte is XORed with the first byte of the encryption of the 16 ciphertext bytes before it, starting from `iv`. */
function applyCfb8(input: Uint8Array, key: Uint8Array, iv: Uint8Array, isEncrypting: boolean): Buffer {
  if (input.length > MAX_UNWATCHED_BYTES) requireWatchdog();
  const blockCipher = createCipheriv(`aes-${key.length * 8}-ecb`, key, null).setAutoPadding(false);
  const feedback = Buffer.concat([iv, input]);
  const output = isEncrypting ? feedback.subarray(BLOCK_SIZE) : Buffer.alloc(input.length);
  for (const [index, byte] of input.entries())
    output[index] = byte ^ blockCipher.update(feedback.subarray(index, index + BLOCK_SIZE)).readUInt8(0);
  return output;
}

export const encryptCfb8 = (data: Uint8Array, key: Uint8Array, iv: Uint8Array): Buffer =>
  applyCfb8(data, key, iv, true);
export const decryptCfb8 = (data: Uint8Array, key: Uint8Array, iv: Uint8Array): Buffer =>
  applyCfb8(data, key, iv, false);
