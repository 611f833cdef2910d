import {
  constants,
  createHmac,
  createPrivateKey,
  createPublicKey,
  KeyObject,
  type SigningOptions,
  sign,
  timingSafeEqual,
  verify,
} from 'node:crypto';
import { memoize } from '../../python/cache.ts';
import { PyError } from '../../python/errors.ts';
import { type KeyHalf, type PortableKey, readPortableKey } from './portable-keys.ts';

export interface Algorithm {
  sign(message: Buffer, key: Buffer): Buffer;
  verify(message: Buffer, key: Buffer, signature: Buffer): boolean;
}

function hmac(hash: string): Algorithm {
  const digest = (message: Buffer, key: Buffer): Buffer => {
    // Otherwise anyone who knows a public key could sign with it.
    if (key.includes('-----BEGIN ')) throw new PyError('a PEM key cannot serve as the secret of an HS algorithm');
    return createHmac(hash, key).update(message).digest();
  };
  return {
    sign: digest,
    verify(message, key, signature) {
      const expected = digest(message, key);
      return expected.length === signature.length && timingSafeEqual(expected, signature);
    },
  };
}

const CACHED_KEYS = 16;

/** Keys that the host's `node:crypto` can read stay with it, because it verifies several times faster. */
function createKeyReader(half: KeyHalf, createNativeKey: (pem: string) => KeyObject) {
  const read = memoize((pem): KeyObject | PortableKey => {
    try {
      return createNativeKey(pem);
    } catch {
      const key = readPortableKey(pem, half);
      if (!key) throw new PyError(`the key is not a ${half} key in PEM form`);
      return key;
    }
  }, CACHED_KEYS);
  return (pem: Buffer, kinds: readonly string[]): KeyObject | PortableKey => {
    const key = read(pem.toString());
    const kind =
      key instanceof KeyObject ? (key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType) : key.curveName;
    if (kinds.includes(kind ?? '')) return key;
    throw new PyError(`the algorithm needs a key of type ${kinds.join(' or ')}`);
  };
}

const readPrivateKey = createKeyReader('private', createPrivateKey);
const readPublicKey = createKeyReader('public', createPublicKey);

function asymmetric(hash: string | null, kinds: readonly string[], options: SigningOptions = {}): Algorithm {
  return {
    sign(message, pem) {
      const key = readPrivateKey(pem, kinds);
      return key instanceof KeyObject ? sign(hash, message, { key, ...options }) : key.sign(message);
    },
    verify(message, pem, signature) {
      const key = readPublicKey(pem, kinds);
      return key instanceof KeyObject
        ? verify(hash, message, { key, ...options }, signature)
        : key.verify(message, signature);
    },
  };
}

const rsa = (hash: string) => asymmetric(hash, ['rsa']);
const curve = (hash: string, name: string) => asymmetric(hash, [name], { dsaEncoding: 'ieee-p1363' });
const pss = (hash: string) =>
  asymmetric(hash, ['rsa'], { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: constants.RSA_PSS_SALTLEN_DIGEST });

export const ALGORITHMS = {
  HS256: hmac('sha256'),
  HS384: hmac('sha384'),
  HS512: hmac('sha512'),
  RS256: rsa('sha256'),
  RS384: rsa('sha384'),
  RS512: rsa('sha512'),
  PS256: pss('sha256'),
  PS384: pss('sha384'),
  PS512: pss('sha512'),
  ES256: curve('sha256', 'prime256v1'),
  ES256K: curve('sha256', 'secp256k1'),
  ES384: curve('sha384', 'secp384r1'),
  ES512: curve('sha512', 'secp521r1'),
  EdDSA: asymmetric(null, ['ed25519', 'ed448']),
};

export type AlgorithmName = keyof typeof ALGORITHMS;
