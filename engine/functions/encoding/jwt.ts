import { order } from '../../python/compare.ts';
import { attempt, PyError } from '../../python/errors.ts';
import { dumpAsciiJson } from '../../python/json-ascii.ts';
import { parseJson } from '../../python/json-parse.ts';
import { Dict, Float, isTruthy, type Value } from '../../python/values.ts';
import { defineFunction } from '../../runtime/define.ts';
import type { Environment } from '../../runtime/environment.ts';
import { p } from '../../runtime/params.ts';
import { t } from '../../runtime/types.ts';
import { inputFormat } from './binary-text.ts';
import { keyType, textType } from './data-types.ts';
import { ALGORITHMS, type AlgorithmName } from './jwt-algorithms.ts';
import { portableCurves } from './portable-keys.ts';

const NAMES = Object.keys(ALGORITHMS) as AlgorithmName[];
const algorithmType = t.oneOf(NAMES);
const keyFormat = p.default(inputFormat, 'raw', 'How the key is written.');

const TOKEN = /^(([\w-]*)=*\.([\w-]*)=*)\.([\w-]*)=*$/;

const toSegment = (dict: Dict): string => Buffer.from(dumpAsciiJson(dict)).toString('base64url');

function fromSegment(segment: string, what: string): Dict {
  const value = attempt(() => parseJson(Buffer.from(segment, 'base64url').toString()));
  if (value instanceof Dict) return value;
  throw new PyError(`the token's ${what} is not a JSON object`);
}

function headerFor(algorithm: AlgorithmName, extra: Dict | null): Dict {
  const entries = Array.from(new Dict([['typ', 'JWT'], ['alg', algorithm], ...(extra ?? [])]));
  return new Dict(entries.filter(([name, value]) => name !== 'typ' || isTruthy(value)).sort(([a], [b]) => order(a, b)));
}

function secondsOf(claim: Value, name: string): number {
  const seconds = claim instanceof Float ? Math.trunc(claim.value) : attempt(() => t.index.convert(claim));
  if (seconds === undefined || !Number.isFinite(seconds)) throw new PyError(`the claim "${name}" is not a number`);
  return seconds;
}

const TIME_CLAIMS: readonly (readonly [string, string, (seconds: number, now: number) => boolean])[] = [
  ['iat', 'the token was issued in the future', (seconds, now) => seconds > now],
  ['nbf', 'the token is not valid yet', (seconds, now) => seconds > now],
  ['exp', 'the token has expired', (seconds, now) => seconds <= now],
];

/** As in PyJWT, a check that the options do not name is made if the signature is checked. */
function isChecked(options: Dict | null, check: string): boolean {
  const option = options?.get(`verify_${check}`);
  if (option !== undefined) return isTruthy(option);
  return check === 'signature' || isChecked(options, 'signature');
}

function refusal(reason: string, check: string): PyError {
  return new PyError(`${reason}; options={"verify_${check}": False} accepts it`);
}

function checkClaims(claims: Dict, options: Dict | null, environment: Environment): void {
  for (const name of t.list.convert(options?.get('require') ?? [])) {
    if ((claims.get(name) ?? null) === null) throw new PyError(`the token lacks the claim "${t.text.convert(name)}"`);
  }
  for (const [name, reason, fails] of TIME_CLAIMS) {
    const claim = claims.get(name);
    if (claim === undefined || !isChecked(options, name)) continue;
    if (fails(secondsOf(claim, name), environment.now() / 1000)) throw refusal(reason, name);
  }
  if (isChecked(options, 'aud') && isTruthy(claims.get('aud') ?? null)) {
    throw refusal('the token is meant for a particular audience', 'aud');
  }
}

const SAMPLE = 'eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiJ1c2VyMSJ9.sF4Ww2CjqCKyi63_G8iaTqPa1dfD8cD87Ienud4esSg';

export const jwtFunctions = [
  defineFunction({
    name: 'jwt_encoding',
    doc: 'Signs a JSON object as a JSON Web Token.',
    params: {
      payload: p.required(t.dict, 'The claims: a dict, or JSON text.', { aliases: ['value'] }),
      key: p.required(keyType, 'The secret for an `HS` algorithm; for the others, a private key in PEM form.'),
      algorithm: p.default(algorithmType, 'HS256', 'How to sign.'),
      headers: p.optional(t.dict, 'Further entries for the header, such as `kid`.'),
      key_format: keyFormat,
    },
    returns: 'str',
    needs: [portableCurves],
    examples: [{ source: 'jwt_encoding({"sub": "user1"}, "example key")', gives: `'${SAMPLE}'` }],
    run({ payload, key, algorithm, headers, key_format }) {
      const header = headerFor(algorithm, headers);
      const signer = ALGORITHMS[algorithmType.convert(header.get('alg') ?? null)];
      const message = `${toSegment(header)}.${toSegment(payload)}`;
      return `${message}.${signer.sign(Buffer.from(message), Buffer.from(key_format(key))).toString('base64url')}`;
    },
  }),

  defineFunction({
    name: 'jwt_decoding',
    doc: 'Checks a JSON Web Token and gives its claims. A wrong signature, an expired token or an `aud` claim fails the event, unless `options` turns that check off.',
    params: {
      token: p.required(textType, 'The token.', { aliases: ['jwt_payload', 'value'] }),
      key: p.default(keyType, '', 'The secret for an `HS` algorithm; for the others, a public key in PEM form.'),
      algorithms: p.optional(
        t.oneOrMany(algorithmType),
        'The algorithms to accept; by default, any that fits the key.',
      ),
      options: p.optional(
        t.dict,
        'Turns checks on or off: `verify_signature`, `verify_exp`, `verify_nbf`, `verify_iat`, `verify_aud`. `require` lists claims that must be present.',
      ),
      key_format: keyFormat,
    },
    returns: 'dict',
    needs: [portableCurves],
    examples: [
      { source: 'jwt_decoding(v("token"), "example key")', input: { token: SAMPLE }, gives: "{'sub': 'user1'}" },
      { source: 'jwt_decoding(v("token"), "another key")', input: { token: SAMPLE }, fails: 'signature' },
      {
        source: 'jwt_decoding(v("token"), options={"verify_signature": False})',
        input: { token: SAMPLE },
        gives: "{'sub': 'user1'}",
      },
    ],
    run({ token, key, algorithms, options, key_format }, { environment }) {
      const [, message, head = '', body = '', signature = ''] = TOKEN.exec(token) ?? [];
      if (message === undefined) throw new PyError('a token must be three Base64 parts with dots between them');
      const named = fromSegment(head, 'header').get('alg');
      if (isChecked(options, 'signature')) {
        const algorithm = (algorithms ?? NAMES).find((name) => name === named);
        if (!algorithm) throw new PyError("the token's algorithm is not among those allowed");
        if (key.length === 0) throw refusal('there is no key to check the token with', 'signature');
        const secret = Buffer.from(key_format(key));
        if (!ALGORITHMS[algorithm].verify(Buffer.from(message), secret, Buffer.from(signature, 'base64url'))) {
          throw new PyError("the token's signature does not match the key");
        }
      }
      const claims = fromSegment(body, 'payload');
      checkClaims(claims, options, environment);
      return claims;
    },
  }),
];
