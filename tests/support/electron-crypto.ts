// A setup file that limits node:crypto to the algorithms of Electron, which links BoringSSL instead of OpenSSL.
// The lists follow BoringSSL's name tables and Electron's patches/boringssl. Child processes are not limited.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

const DIGEST = /^(md[45]|sha-?(1|224|256|384|512)|sha512-256|ripemd160)$/i;
const CIPHER = /^(aes-(128|192|256)-(cbc|ctr|ecb|gcm|ofb)|aes-(128|256)-cfb)$/i;
const KEY_TYPE = /^(rsa|dsa|ed25519|x25519|prime256v1|secp(224|384|521)r1)$/;

/** The unrestricted functions, for tests that compare a portable implementation with OpenSSL's. */
export const openssl = { ...crypto };

function assertSupported(supportedNames: RegExp, name: unknown): void {
  if (typeof name === 'string' && !supportedNames.test(name)) throw new Error(`Electron's BoringSSL has no ${name}.`);
}

const assertDigest = (name: unknown) => assertSupported(DIGEST, name);
const assertCipher = (name: unknown) => assertSupported(CIPHER, name);

function assertKeyType(key: crypto.KeyObject): crypto.KeyObject {
  assertSupported(KEY_TYPE, key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType);
  return key;
}

/** Makes each of `functionNames` pass its argument at `argumentIndex` to `assertName` first. */
function restrictFunctions(functionNames: string[], assertName: (name: unknown) => void, argumentIndex = 0): void {
  for (const functionName of functionNames) {
    crypto[functionName] = (...args: unknown[]) => {
      assertName(args[argumentIndex]);
      return openssl[functionName](...args);
    };
  }
}

restrictFunctions(['createHash', 'createHmac', 'hash', 'hkdf', 'hkdfSync', 'sign', 'verify'], assertDigest);
restrictFunctions(['pbkdf2', 'pbkdf2Sync'], assertDigest, 4);
restrictFunctions(['createCipheriv', 'createDecipheriv'], assertCipher);
crypto.getCipherInfo = (name, options) =>
  CIPHER.test(String(name)) ? openssl.getCipherInfo(name, options) : undefined;
crypto.createPrivateKey = (key) => assertKeyType(openssl.createPrivateKey(key));
crypto.createPublicKey = (key) => assertKeyType(openssl.createPublicKey(key));
syncBuiltinESMExports();
