import { generateKeyPairSync } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { runRules } from '../support/rules.ts';
import { type Comparison, expectAgreement, json, textOf } from './calls.ts';
import { askPython } from './python.ts';

const PRELUDE = `
import base64, gzip, hashlib, html, zlib, jwt
from urllib.parse import *
from hashids import Hashids
from Crypto.Cipher import AES
from Crypto.Util.Padding import pad

# A late patch release of 3.11 began to refuse text beside a host's brackets. Rules that parse such URLs keep working.
import urllib.parse
urllib.parse._check_bracketed_netloc = lambda netloc: urllib.parse._check_bracketed_host(netloc.partition("[")[2].partition("]")[0])

def aes(text, key, mode, style):
    iv = b"sixteen byte iv."
    start = {"ECB": {}, "CTR": {"nonce": b"", "initial_value": iv}}.get(mode, {"iv": iv})
    return AES.new(key.encode(), getattr(AES, "MODE_" + mode), **start).encrypt(pad(text.encode(), 16, style)).hex()
`;

const among = (...values: unknown[]) => json(fc.constantFrom(...values));
const flag = json(fc.boolean());
const text = json(textOf('aZ0 ~*!\'"<>&/+?%_-.\né中😀', 40));
const escaped = json(textOf([...'%%a+=&& é', '%41', '%c3', '%A9', '%E4%B8', '%AD', '%ED%A0%80', '%F0%9F', '%zz']));
const markup = json(
  textOf([
    ...'&&;#x0189 a',
    '&#',
    '&#x',
    '&amp',
    '&not',
    'in',
    '&Aacute',
    '&nGt;',
    'FFFE',
    'D800',
    '11',
    '&#13',
    '&#1',
  ]),
);
const url = json(
  textOf([...':/?#;@ \t.a1é℀', '//', 'http://', 'HTTP:', 'git+ssh:', 'example.com', '[::1]', '[', '[192.0.2.1]']),
);
const base64 = json(textOf([...'QUJDeg+/==-_ \n', 'QUJD'], 8));
const numbers = fc
  .array(fc.oneof(fc.nat(), fc.bigInt(0n, 2n ** 80n)), { maxLength: 3 })
  .map((all) => `[${all.join()}]`);
const salt = json(textOf('abcé ', 6));
const length = json(fc.nat(40));
const aesArguments = [
  text,
  among('k'.repeat(16), 'é'.repeat(12), '01'.repeat(16), 'short'),
  among('CBC', 'ECB', 'CFB', 'OFB', 'CTR'),
  among('pkcs7', 'x923', 'iso7816'),
];
const claims = json(fc.dictionary(textOf('abé', 2), fc.oneof(fc.integer(), textOf('a"é😀\x7f'), fc.boolean())));
const secret = json(textOf('abcé', 40).map((tail) => `k${tail}`));
const hmac = among('HS256', 'HS384', 'HS512');
const IV = 'iv=b"sixteen byte iv."';

it.each<Comparison>([
  ['url_encoding($0)', 'quote($0, safe="")', text],
  ['url_decoding($0)', 'unquote($0)', escaped],
  ['url_parse($0, $1, $2)', 'urlparse($0, $1, $2)._asdict()', url, among('', 'ftp', 'git'), flag],
  ['url_parse_qs($0, $1, $2, ignore_multi_fields=False)', 'parse_qs($0, $1, $2)', escaped, flag, flag],
  [
    'url_parse_qs($0, encoding=$1, errors=$2)',
    '{name: values[0] for name, values in parse_qs($0, encoding=$1, errors=$2).items()}',
    escaped,
    among('utf-8', 'latin1', 'ascii'),
    among('strict', 'ignore', 'replace'),
  ],
  ['html_encoding($0)', 'html.escape($0)', text],
  ['html_decoding($0)', 'html.unescape($0)', markup],
  ['base64_encoding($0)', 'base64.b64encode($0.encode()).decode()', text],
  ['base64_encoding($0, format="RFC4648")', 'base64.urlsafe_b64encode($0.encode()).decode()', text],
  ['base64_decoding($0)', 'base64.b64decode($0)', base64],
  ['base64_decoding($0, format="RFC4648")', 'base64.urlsafe_b64decode($0 + "==")', base64],
  ['md5_encoding($0, format="binary")', 'hashlib.md5($0.encode()).digest()', text],
  ['sha1_encoding($0, $1)', 'hashlib.new($1, $0.encode()).hexdigest()', text, among('SHA1', 'SHA256', 'SHA512')],
  ['crc32_encoding($0, input_encoding=$1)', 'zlib.crc32($0.encode($1))', text, among('utf-8', 'utf-16le', 'gb18030')],
  ['gzip_decompress(gzip_compress($0))', 'gzip.decompress(gzip.compress($0.encode())).decode()', text],
  ['zlib_compress($0, 0, "hex")', 'zlib.compress($0.encode(), 0).hex()', text],
  [`aes_encrypt($0, $1, $2, $3, ${IV})`, 'aes($0, $1, $2, $3)', ...aesArguments],
  [
    `aes_decrypt(aes_encrypt($0, $1, $2, $3, ${IV}), $1, $2, $3, ${IV})`,
    'aes($0, $1, $2, $3) and $0.encode()',
    ...aesArguments,
  ],
  ['hashids_encoding($0, $1, $2)', 'Hashids($1, $2).encode(*$0)', numbers, salt, length],
  ['hashids_decoding(hashids_encoding($0, $1, $2), $1, $2)', '$0', numbers, salt, length],
  ['hashids_decoding($0)', 'list(Hashids().decode($0))', json(textOf('jRk5lgYcf-', 3))],
  ['jwt_encoding($0, $1, $2, {"kid": "k1"})', 'jwt.encode($0, $1, $2, {"kid": "k1"})', claims, secret, hmac],
  [
    'jwt_decoding(jwt_encoding($0, $1, $2), $1, $3)',
    'jwt.decode(jwt.encode($0, $1, $2), $1, [$3])',
    claims,
    secret,
    hmac,
    hmac,
  ],
])('%s', (...comparison) => expectAgreement(comparison, PRELUDE));

it.each([
  ['RS256', 'rsa', { modulusLength: 2048 }],
  ['PS384', 'rsa', { modulusLength: 2048 }],
  ['ES256', 'ec', { namedCurve: 'P-256' }],
  ['ES512', 'ec', { namedCurve: 'P-521' }],
  ['EdDSA', 'ed25519', {}],
])('PyJWT accepts a token signed with %s', async (algorithm, type, options) => {
  const { privateKey, publicKey } = generateKeyPairSync(type, options);
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  const [{ fields }] = await runRules(`e_set("token", jwt_encoding({"n": 1}, v("key"), "${algorithm}"))`, { key });
  const row = [fields.token, publicKey.export({ type: 'spki', format: 'pem' }), [algorithm]];
  expect(askPython('from jwt import decode as answer', [row])).toEqual(["{'n': 1}"]);
});
