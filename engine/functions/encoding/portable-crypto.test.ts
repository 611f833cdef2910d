import { createCipheriv, createHash, createPublicKey } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openssl } from '../../../tests/support/electron-crypto.ts';
import { evaluate } from '../../../tests/support/rules.ts';
import { decryptCfb8, encryptCfb8 } from './aes-cfb8.ts';

const ED448_CERTIFICATE = `-----BEGIN CERTIFICATE-----
MIIBhDCCAQSgAwIBAgIUL4XvUxZp3yZrty2yMj8+iRKOItkwBQYDK2VxMBIxEDAO
BgNVBAMMB2V4YW1wbGUwHhcNMjcwMTA4MTIwMzA1WhcNMjcwMTA5MTIwMzA1WjAS
MRAwDgYDVQQDDAdleGFtcGxlMEMwBQYDK2VxAzoAcLaQXzsn46c6FsSbczlEx2+J
pthUx9YLx2bZf5+CvfFlJzA77oQ1cpd0VRhMF7Rmk5lwlRBT2L8Ao1MwUTAdBgNV
HQ4EFgQUG4079u0l7xAeggJJFfZuAZI99vQwHwYDVR0jBBgwFoAUG4079u0l7xAe
ggJJFfZuAZI99vQwDwYDVR0TAQH/BAUwAwEB/zAFBgMrZXEDcwBs9h+ExYpZTu+x
H9logxcNY0f52EBTbNhVagdO7hBG+A/rEg1szfDmX09m9EVEZJ1Sszk+c37MdoDC
jw8Xe9SC6nozzijkIkOgTXM2/7j8eW0GXCvN+S9IGQkOJpuEm70LZ9iFl8yxcm3v
gx52bQ9fNQA=
-----END CERTIFICATE-----`;
/** Signed with the certificate's key. */
const ED448_TOKEN =
  'eyJhbGciOiJFZERTQSJ9.eyJpZCI6N30.ocHpzwJXMUhQIE5FWLl7rTTfIPNqt2d5liGQJJfZlRwKJH7DkKNJt-lzJFjAK-8bVb_AhmgBbQmAcG2NGUrmsDbe3cz7JnX6eZY9kKtSP3kkRszQLZKDaKbHCObUbYncOoMJ3_mS-bbC4qhZ9AmFJzMA';

it('runs without the algorithms that Electron lacks', () => {
  expect(() => createHash('shake256')).toThrow('BoringSSL');
  expect(() => createCipheriv('aes-128-cfb8', Buffer.alloc(16), Buffer.alloc(16))).toThrow('BoringSSL');
  expect(() => createPublicKey(ED448_CERTIFICATE)).toThrow('BoringSSL');
});

describe('AES', () => {
  it.each([
    ['CFB', 'an example key..', 'b58637621eebe49ebaa0cadb2939e1da7f2e1e0f76ded12132019ba172af18df'],
    ['CFB', 'an example key of 24 b..', '0165c4482b9009c87e3843d422ddf7e319c3f99922216b296d305ec6f76e0972'],
    ['CFB', 'an example key of thirty-two b..', '6397431f0a1c8033ede07719ede6f6cbd559396d4ee1924215b50c2d8a2df574'],
    ['OFB', 'an example key of 24 b..', '012f1f3661ec65aebdfa4dfc0b62055c1f86551e07049eb74fdf46087c4ef79e'],
    ['CTR', 'an example key of 24 b..', '012f1f3661ec65aebdfa4dfc0b62055ccaf23488a19bac95753c302188ea0f2b'],
  ])('%s with the key %j gives the ciphertext of version 0.1.0', async (mode, key, ciphertext) => {
    const options = `"${key}", mode="${mode}", iv=b"sixteen byte iv."`;
    expect(await evaluate(`aes_encrypt("more than one block of text", ${options})`)).toBe(`'${ciphertext}'`);
    expect(await evaluate(`aes_decrypt("${ciphertext}", ${options})`)).toBe("b'more than one block of text'");
  });

  it("has a CFB8 that equals OpenSSL's", async () => {
    const generateBytes = (length: number) => fc.uint8Array({ minLength: length, maxLength: length });
    const keys = fc.constantFrom(16, 24, 32).chain(generateBytes);
    await fc.assert(
      fc.property(fc.uint8Array({ maxLength: 100, size: 'max' }), keys, generateBytes(16), (data, key, iv) => {
        const expected = openssl.createCipheriv(`aes-${key.length * 8}-cfb8`, key, iv).update(data);
        expect(encryptCfb8(data, key, iv).toHex()).toBe(expected.toHex());
        expect(decryptCfb8(expected, key, iv).toHex()).toBe(data.toHex());
      }),
    );
  });
});

describe.each([
  { algorithm: 'EdDSA', type: 'ed448', format: 'pkcs8', hash: null },
  { algorithm: 'ES256K', type: 'ec', format: 'pkcs8', hash: 'sha256' },
  { algorithm: 'ES256K', type: 'ec', format: 'sec1', hash: 'sha256' },
])('a JWT with $algorithm and a $type key in $format form', ({ algorithm, type, format, hash }) => {
  const keys = openssl.generateKeyPairSync(type, {
    namedCurve: 'secp256k1',
    privateKeyEncoding: { type: format, format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
  const dsaEncoding = 'ieee-p1363';
  const encodeSegment = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const createMessage = (id: number) => `${encodeSegment({ alg: algorithm })}.${encodeSegment({ id })}`;
  const signMessage = (message: string) =>
    openssl.sign(hash, Buffer.from(message), { key: keys.privateKey, dsaEncoding }).toString('base64url');
  const decodeToken = (token: string, key = keys.publicKey) =>
    evaluate('jwt_decoding(v("token"), v("key"))', { token, key });

  it('is signed so that OpenSSL verifies it', async () => {
    const token = (await evaluate(`jwt_encoding({"id": 7}, v("privateKey"), "${algorithm}")`, keys)).slice(1, -1);
    const [header, payload, signature] = token.split('.');
    const key = { key: keys.publicKey, dsaEncoding };
    expect(openssl.verify(hash, Buffer.from(`${header}.${payload}`), key, Buffer.from(signature, 'base64url'))).toBe(
      true,
    );
  });

  // Half of OpenSSL's ECDSA signatures have a high S.
  it.each([1, 2, 3, 4, 5, 6, 7, 8])('is verified when OpenSSL signed it (%i)', async (id) => {
    const token = `${createMessage(id)}.${signMessage(createMessage(id))}`;
    expect(await decodeToken(token, id % 2 ? keys.publicKey : keys.privateKey)).toBe(`{'id': ${id}}`);
  });

  it('is rejected with a wrong, truncated or out-of-range signature', async () => {
    const signature = signMessage(createMessage(1));
    for (const invalid of [signature, signature.slice(8), 'A'.repeat(signature.length), '_'.repeat(signature.length)])
      await expect(decodeToken(`${createMessage(2)}.${invalid}`)).rejects.toThrow('signature does not match');
  });

  it.each([
    [`v("publicKey"), "${algorithm}"`, 'not a private key'],
    [`regex_replace(v("privateKey"), r"\\n.{8}", "\\n", 1), "${algorithm}"`, 'not a private key'],
    ['v("privateKey"), "ES256"', 'needs a key of type prime256v1'],
  ])('is not signed with %s', (args, message) =>
    expect(evaluate(`jwt_encoding({}, ${args})`, keys)).rejects.toThrow(message),
  );
});

it("verifies a JWT with a certificate's Ed448 key", async () => {
  const input = { token: ED448_TOKEN, key: ED448_CERTIFICATE };
  expect(await evaluate('jwt_decoding(v("token"), v("key"))', input)).toBe("{'id': 7}");
});
