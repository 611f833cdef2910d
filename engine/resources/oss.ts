import { createHash, createHmac } from 'node:crypto';
import type { ObjectRequest } from '../functions/resources/requests.ts';
import { getTokenHint } from '../remote/errors.ts';
import { isCloud, parseEndpoint } from '../workspace/endpoint.ts';
import { checkKey } from '../workspace/secrets.ts';
import { checkResourceSize } from './limits.ts';
import { encodePathPart, objectUrl } from './places.ts';
import type { Loader } from './types.ts';

const V4 = 'OSS4-HMAC-SHA256';
const MOST_ERROR_BYTES = 64 * 1024;
/** The default of the vendor's client. A server outside aliyuncs.com may accept any region. */
const DEFAULT_REGION = 'cn-hangzhou';
const REGION_HINT =
  'Pass the bucket\'s region, as in region="cn-beijing", or use its endpoint oss-<region>.aliyuncs.com';
/** A region's own host, and its dual-stack one. Both have an internal form. */
const REGIONAL_HOST =
  /^(?:oss-(?!accelerate)([a-z0-9-]+?)(?:-internal)?|([a-z0-9-]+?)(?:-internal)?\.oss)\.aliyuncs\.com$/;

/** Undefined if neither `region` nor `endpoint` names one. */
function findRegion({ endpoint, region }: ObjectRequest): string | undefined {
  if (!region)
    return REGIONAL_HOST.exec(new URL(parseEndpoint(endpoint)).hostname)
      ?.slice(1)
      .find(Boolean);
  if (!/^[a-z0-9-]+$/.test(region)) throw new Error("region must be a region's id, such as cn-beijing");
  return region.replace(/^oss-/, '');
}

const isAnonymous = ({ user, secret }: ObjectRequest): boolean => !user && !secret;

/** Signs with version 4, which needs the bucket's region. New accounts cannot use version 1. */
export function signedHeaders(request: ObjectRequest, time: Date): Record<string, string> {
  if (isAnonymous(request)) return {};
  const { bucket, file } = request;
  const { id, secret, securityToken } = checkKey({ ...request, id: request.user });
  const knownRegion = findRegion(request);
  if (!knownRegion && isCloud(parseEndpoint(request.endpoint)))
    throw new Error(`the signature needs a region, which the endpoint does not name. ${REGION_HINT}`);
  const region = knownRegion ?? DEFAULT_REGION;
  const stamp = time.toISOString().replace(/[-:]|\.\d+/g, '');
  // In the sorted order of the canonical request.
  const headers = {
    'x-oss-content-sha256': 'UNSIGNED-PAYLOAD',
    'x-oss-date': stamp,
    ...(securityToken && { 'x-oss-security-token': securityToken }),
  };
  const canonical = [
    'GET',
    `/${bucket}/${file}`.split('/').map(encodePathPart).join('/'),
    '',
    Object.entries(headers)
      .map(([name, value]) => `${name}:${value}\n`)
      .join(''),
    '',
    'UNSIGNED-PAYLOAD',
  ].join('\n');
  const scope = [stamp.slice(0, 8), region, 'oss', 'aliyun_v4_request'];
  const text = [V4, stamp, scope.join('/'), createHash('sha256').update(canonical).digest('hex')].join('\n');
  const signature = [...scope, text].reduce(
    (key: Buffer, part) => createHmac('sha256', key).update(part).digest(),
    Buffer.from(`aliyun_v4${secret}`),
  );
  return {
    ...headers,
    authorization: `${V4} Credential=${id}/${scope.join('/')},Signature=${signature.toString('hex')}`,
  };
}

async function bodyOf(response: Response, check: (size: number) => void): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of response.body ?? []) {
    size += piece.length;
    check(Math.max(size, Number(response.headers.get('content-length'))));
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

function getRefusalHint(request: ObjectRequest, code: string): string | undefined {
  if (isAnonymous(request)) return undefined;
  if (/^(InvalidArgument|SignatureDoesNotMatch|Authorization\w+)$/.test(code) && !findRegion(request))
    return `The endpoint names no region, so the request was signed for ${DEFAULT_REGION}. ${REGION_HINT}`;
  return getTokenHint(code, { ...request, id: request.user })?.replace(/\.$/, '');
}

/** Only the code is taken from the reply: its other parts repeat the request and its signature. */
async function refusalIn(response: Response, request: ObjectRequest): Promise<Error> {
  const refusal = `the server answered with status ${response.status}`;
  const body = await bodyOf(response, (size) => {
    if (size > MOST_ERROR_BYTES) throw new Error(refusal);
  });
  if (response.status >= 300 && response.status < 400) return new Error(`${refusal}, and redirects are not followed`);
  const code = /<Code>(\w{1,64})<\/Code>/.exec(body.toString())?.[1];
  if (!code) return new Error(refusal);
  return new Error([`${refusal} (${code})`, getRefusalHint(request, code)].filter(Boolean).join('. '));
}

/** An object that has not changed is not sent again. */
export function objectLoader(request: ObjectRequest): Loader<Uint8Array> {
  let last: { readonly etag: string | null; readonly bytes: Buffer } | undefined;
  const load: Loader<Uint8Array> = async (signal) => {
    const headers = { ...signedHeaders(request, new Date()), 'accept-encoding': 'identity' };
    const response = await fetch(objectUrl(request), {
      headers: last?.etag ? { ...headers, 'if-none-match': last.etag } : headers,
      redirect: 'manual',
      signal,
    });
    if (response.status === 304 && last) return last.bytes;
    if (response.status !== 200) throw await refusalIn(response, request);
    const bytes = await bodyOf(response, checkResourceSize);
    last = { etag: response.headers.get('etag'), bytes: last?.bytes.equals(bytes) ? last.bytes : bytes };
    return last.bytes;
  };
  // What `fetch` says itself is only that it failed.
  return (signal) => load(signal).catch((error: Error) => Promise.reject(error.cause ?? error));
}
