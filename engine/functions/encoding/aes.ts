import { createCipheriv, createDecipheriv, getCipherInfo } from 'node:crypto';
import { decodeBytes } from '../../python/codecs.ts';
import { PatternError, PyError } from '../../python/errors.ts';
import { kindOf } from '../../python/values.ts';
import { defineFunction } from '../../runtime/define.ts';
import { p } from '../../runtime/params.ts';
import { type Type, t } from '../../runtime/types.ts';
import { encodingParam } from '../codec-params.ts';
import { decryptCfb8, encryptCfb8 } from './aes-cfb8.ts';
import { inputFormat, outputFormat } from './binary-text.ts';
import { dataType, keyType } from './data-types.ts';

const BLOCK = 16;

const aesKeyType: Type<Buffer> = {
  ...keyType,
  convert(value) {
    const key = Buffer.from(keyType.convert(value));
    if (![16, 24, 32].includes(key.length))
      throw new PyError(`the key must have 16, 24 or 32 bytes, not ${key.length}`);
    return key;
  },
};

const ivType: Type<Uint8Array> = {
  name: 'bytes',
  accepts: ['bytes'],
  convert(value) {
    if (!(value instanceof Uint8Array)) throw new PyError(`iv must be bytes, such as b"...", not ${kindOf(value)}`);
    if (value.length !== BLOCK) throw new PyError(`iv must have ${BLOCK} bytes, not ${value.length}`);
    return value;
  },
};

const blockType: Type<number> = {
  ...t.index,
  convert(value) {
    const size = t.index.convert(value);
    if (size < 1 || size > 255) throw new PatternError('pad_block must be 1 to 255');
    return size;
  },
};

/** CFB shifts by a byte, as Python's PyCryptodome does by default. */
const modeType = t.choice({ CBC: 'cbc', ECB: 'ecb', CFB: 'cfb8', OFB: 'ofb', CTR: 'ctr' }, { ignoreCase: true });

interface Padding {
  make(size: number): Buffer;
  /** How long the padding claims to be. */
  sizeIn(padded: Buffer): number;
}

const lastByte = (padded: Buffer): number => padded.at(-1) ?? 0;

const paddingType = t.choice<Padding>(
  {
    pkcs7: { make: (size) => Buffer.alloc(size, size), sizeIn: lastByte },
    x923: { make: (size) => Buffer.alloc(size).fill(size, size - 1), sizeIn: lastByte },
    iso7816: {
      make: (size) => Buffer.alloc(size).fill(0x80, 0, 1),
      sizeIn: (padded) => padded.length - padded.lastIndexOf(0x80),
    },
  },
  { ignoreCase: true },
);

function unpad(padded: Buffer, padding: Padding, block: number): Buffer {
  const size = padding.sizeIn(padded);
  if (size >= 1 && size <= block && padding.make(size).equals(padded.subarray(-size))) return padded.subarray(0, -size);
  throw new PyError('the padding is wrong after decryption; check the key, iv, mode and pad_style');
}

/** False in Electron. */
const HAS_NATIVE_CFB8 = getCipherInfo('aes-128-cfb8') !== undefined;

function transform(
  direction: 'encrypt' | 'decrypt',
  data: Uint8Array,
  key: Buffer,
  mode: string,
  iv: Uint8Array | null,
): Buffer {
  if ((mode === 'cbc' || mode === 'ecb') && data.length % BLOCK !== 0) {
    throw new PyError(`this mode takes whole blocks of ${BLOCK} bytes, and the data has ${data.length} bytes`);
  }
  if (mode === 'cfb8' && iv && !HAS_NATIVE_CFB8)
    return (direction === 'encrypt' ? encryptCfb8 : decryptCfb8)(data, key, iv);
  const create = direction === 'encrypt' ? createCipheriv : createDecipheriv;
  const cipher = create(`aes-${key.length * 8}-${mode}`, key, mode === 'ecb' ? null : iv);
  cipher.setAutoPadding(false);
  return Buffer.concat([cipher.update(data), cipher.final()]);
}

const cipherParams = {
  key: p.required(aesKeyType, 'The key, of 16, 24 or 32 bytes.'),
  mode: p.default(modeType, 'CBC', 'The mode of operation.'),
  pad_style: p.default(paddingType, 'pkcs7', 'How the last block is filled.'),
};
const padBlock = p.default(blockType, BLOCK, 'The data is padded to a multiple of this many bytes.');
const inputEncoding = encodingParam('The encoding of raw text.');

const KEY_AND_IV = '"an example key..", iv=b"sixteen byte iv."';

export const aesFunctions = [
  defineFunction({
    name: 'aes_encrypt',
    doc: 'Encrypts text or bytes with AES, by default in CBC mode with PKCS#7 padding, and gives hex.',
    params: {
      data: p.required(dataType, 'What to encrypt.'),
      ...cipherParams,
      pad_block: padBlock,
      input_format: p.default(inputFormat, 'raw', 'How the data is written.'),
      input_encoding: inputEncoding,
      output_format: p.default(outputFormat, 'hex', 'How the result is written.'),
      iv: p.optional(ivType, 'The initial 16 bytes, which decryption needs too. If omitted, they are random and lost.'),
    },
    returns: ['str', 'bytes'],
    examples: [{ source: `aes_encrypt("user1", ${KEY_AND_IV})`, gives: "'5093ccfd4d7c21e72761440ac0d75b17'" }],
    run({ data, key, mode, pad_style, pad_block, input_format, input_encoding, output_format, iv }, context) {
      const plain = input_format(data, input_encoding);
      const padded = Buffer.concat([plain, pad_style.make(pad_block - (plain.length % pad_block))]);
      const start = iv ?? (mode === 'ecb' ? null : context.environment.randomBytes(BLOCK));
      if (start !== iv) context.warn('without iv, a random one is used, and the result cannot be decrypted');
      return output_format(transform('encrypt', padded, key, mode, start));
    },
  }),

  defineFunction({
    name: 'aes_decrypt',
    doc: 'Decrypts what `aes_encrypt` made with the same settings. It gives bytes, which a field stores as UTF-8 text.',
    params: {
      data: p.required(dataType, 'What to decrypt.'),
      ...cipherParams,
      input_format: p.default(inputFormat, 'hex', 'How the data is written.'),
      input_encoding: inputEncoding,
      output_format: p.default(outputFormat, 'raw', 'How the result is written.'),
      iv: p.optional(ivType, 'The initial 16 bytes. Only ECB needs none.'),
      output_encoding: p.optional(
        inputEncoding.types[0] as Type<string>,
        'Gives a raw result as text in this encoding.',
      ),
      pad_block: padBlock,
    },
    returns: ['str', 'bytes'],
    examples: [
      { source: `aes_decrypt("5093ccfd4d7c21e72761440ac0d75b17", ${KEY_AND_IV})`, gives: "b'user1'" },
      { source: 'aes_decrypt("5093ccfd4d7c21e72761440ac0d75b17", "an example key..")', fails: 'needs the iv' },
    ],
    run({ data, key, mode, pad_style, input_format, input_encoding, output_format, iv, output_encoding, pad_block }) {
      if (!iv && mode !== 'ecb') throw new PyError('this mode needs the iv that the data was encrypted with');
      const padded = transform('decrypt', input_format(data, input_encoding), key, mode, iv);
      const result = output_format(unpad(padded, pad_style, pad_block));
      return output_encoding && typeof result !== 'string' ? decodeBytes(result, output_encoding, 'strict') : result;
    },
  }),
];
