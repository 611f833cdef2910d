// Ed448 and secp256k1 keys in JavaScript, for Electron, whose BoringSSL can neither parse nor use them.
import { Library } from '../../python/library.ts';

export type KeyHalf = 'private' | 'public';

export interface PortableKey {
  readonly curveName: string;
  /** Only a key that was read as `private` can sign. */
  sign(message: Uint8Array): Buffer;
  verify(message: Uint8Array, signature: Uint8Array): boolean;
}

export const portableCurves = new Library(async () => {
  const [{ ed448 }, { secp256k1 }, { DER }] = await Promise.all([
    import('@noble/curves/ed448.js'),
    import('@noble/curves/secp256k1.js'),
    import('@noble/curves/abstract/der.js'),
  ]);
  return { ed448, secp256k1, DER };
});

type CurveName = 'ed448' | 'secp256k1';

/** By the hex of the OID's content: 1.3.101.113 and 1.3.132.0.10. */
const CURVE_NAMES: Readonly<Record<string, CurveName>> = { '2b6571': 'ed448', '2b8104000a': 'secp256k1' };
const PEM_BLOCK = /-----BEGIN ((?:EC )?PRIVATE KEY|PUBLIC KEY|CERTIFICATE)-----([^-]*)-----END \1-----/g;
/** The tag of a certificate's optional version. */
const VERSION_TAG = 0xa0;

/** Returns the contents of the consecutive DER elements in `der`. */
function splitElements(der: Uint8Array = new Uint8Array()): Uint8Array[] {
  const contents: Uint8Array[] = [];
  for (let rest = der; rest.length > 0;) {
    const { v: content, l: following } = portableCurves.get().DER._tlv.decode(rest[0] as number, rest);
    contents.push(content);
    rest = following;
  }
  return contents;
}

const getFirstContent = (der?: Uint8Array): Uint8Array | undefined => splitElements(der)[0];

/** The curve's OID is the last element of an AlgorithmIdentifier, and the only one of SEC 1's parameters. */
const findCurveName = (identifier?: Uint8Array): CurveName | undefined =>
  CURVE_NAMES[splitElements(identifier).at(-1)?.toHex() ?? ''];

interface KeyMaterial {
  readonly curveName: CurveName | undefined;
  readonly secretKey?: Uint8Array | undefined;
  readonly publicKey?: Uint8Array | undefined;
}

function parsePublicKeyInfo(content?: Uint8Array): KeyMaterial {
  const [algorithm, bitString] = splitElements(content);
  return { curveName: findCurveName(algorithm), publicKey: bitString?.subarray(1) };
}

/** Parses SubjectPublicKeyInfo (RFC 5280), a certificate, SEC 1 (RFC 5915) or PKCS #8 (RFC 5958), by PEM label. */
function parseKeyMaterial(label: string, der: Uint8Array): KeyMaterial {
  const content = getFirstContent(der);
  if (label === 'PUBLIC KEY') return parsePublicKeyInfo(content);
  const [first, second, third] = splitElements(content);
  if (label === 'CERTIFICATE') return parsePublicKeyInfo(splitElements(first)[first?.[0] === VERSION_TAG ? 6 : 5]);
  if (label === 'EC PRIVATE KEY') return { curveName: findCurveName(third), secretKey: second };
  const curveName = findCurveName(second);
  const privateKey = getFirstContent(third);
  return { curveName, secretKey: curveName === 'secp256k1' ? splitElements(privateKey)[1] : privateKey };
}

function createPortableKey({
  curveName,
  secretKey = new Uint8Array(),
  ...material
}: KeyMaterial): PortableKey | undefined {
  if (!curveName) return undefined;
  const curve = portableCurves.get()[curveName];
  const publicKey = material.publicKey ?? curve.getPublicKey(secretKey);
  if (!curve.utils.isValidPublicKey(publicKey)) return undefined;
  // As in OpenSSL: ECDSA accepts either sign of S, and EdDSA follows RFC 8032.
  const options = curveName === 'secp256k1' ? { lowS: false } : { zip215: false };
  return {
    curveName,
    sign: (message) => Buffer.from(curve.sign(message, secretKey)),
    verify: (message, signature) =>
      signature.length === curve.lengths.signature && curve.verify(signature, message, publicKey, options),
  };
}

/** Returns undefined if `pem` holds no valid key of these curves. A private key also serves as its public key. */
export function readPortableKey(pem: string, half: KeyHalf): PortableKey | undefined {
  const block = pem.matchAll(PEM_BLOCK).find(([, label]) => half === 'public' || label?.endsWith('PRIVATE KEY'));
  if (!block) return undefined;
  try {
    return createPortableKey(parseKeyMaterial(block[1] as string, Buffer.from(block[2] as string, 'base64')));
  } catch {
    // The library throws on malformed DER and on a secret key that is out of range.
    return undefined;
  }
}
