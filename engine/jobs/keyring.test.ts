import { expect, it } from 'vitest';
import { Keyring } from './keyring.ts';

const createKeyring = (...keys: string[]) =>
  new Keyring({
    sources: keys.map((key) => ({ encrypts: 'always', readKeys: () => [key] })),
    removesOtherKeys: false,
    restoreHint: 'Restore it.',
  });

it('decrypts with any one of the keys that it encrypted with, and with no other', () => {
  const ciphertexts = createKeyring('a', 'b').encrypt('密码', 'job 1');
  expect(createKeyring('c', 'b').decrypt(ciphertexts, 'job 1')).toBe('密码');
  expect(() => createKeyring('c').decrypt(ciphertexts, 'job 1')).toThrow(/does not have the key.*Restore it/);
});

it('rejects a ciphertext that was changed, truncated or copied from another job', () => {
  const keyring = createKeyring('a');
  const [{ keyId, data }] = keyring.encrypt('secret', 'job 1');
  expect(keyring.encrypt('secret', 'job 1')[0].data).not.toBe(data);
  expect(() => keyring.decrypt([{ keyId, data }], 'job 2')).toThrow(/damaged/);
  const bytes = Buffer.from(data, 'base64');
  for (const [index, byte] of bytes.entries())
    for (const changed of [bytes.with(index, byte ^ 1), bytes.subarray(0, index)])
      expect(() => keyring.decrypt([{ keyId, data: Buffer.from(changed).toString('base64') }], 'job 1')).toThrow(
        /damaged/,
      );
});
