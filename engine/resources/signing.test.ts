import { describe, expect, it, onTestFinished } from 'vitest';
import { failureOf, openLive } from '../../tests/live/script.ts';
import { standIn } from '../../tests/remote/support.ts';
import { serveObject } from '../../tests/support/object-server.ts';
import { signedHeaders } from './oss.ts';

const signRequest = (fields) =>
  signedHeaders(
    { user: 'id1', secret: 'hunter2', bucket: 'lists', file: "a b/é(1)'.csv", ...fields },
    new Date('2024-05-06T07:08:09Z'),
  );

// The signatures are those that the vendor's ali-oss client computes for the same requests.
describe('the signature of a request for an object', () => {
  const HANGZHOU = ['cn-hangzhou', 'bcfd9860f6983d1aef4af778d753ba9225313cc02c559e704346d1ebdc8e2d0e'];
  const BEIJING = ['cn-beijing', '61f7bc7908e71edd51908a939c320a9bd4591f933a0155e27e210e3217a0afa0'];

  it.each([
    [{ endpoint: 'oss-cn-hangzhou-internal.aliyuncs.com' }, ...HANGZHOU],
    [{ endpoint: 'oss.example.com' }, ...HANGZHOU],
    [{ endpoint: 'http://oss-cn-beijing.aliyuncs.com' }, ...BEIJING],
    [{ endpoint: 'cn-beijing.oss.aliyuncs.com' }, ...BEIJING],
    [{ endpoint: 'oss-accelerate.aliyuncs.com', region: 'cn-beijing' }, ...BEIJING],
    [
      { endpoint: 'oss-cn-beijing.aliyuncs.com', securityToken: 'token+/=' },
      'cn-beijing',
      '38a1197c6846384b6a85de087160fb8dd77296f0de2b70021af7854b0798a02b',
    ],
  ])('with %j is version 4 for %s', (fields, region, signature) => {
    expect(signRequest(fields).authorization).toBe(
      `OSS4-HMAC-SHA256 Credential=id1/20240506/${region}/oss/aliyun_v4_request,Signature=${signature}`,
    );
  });

  it.each(['oss-accelerate.aliyuncs.com', 'oss-accelerate-overseas.aliyuncs.com'])(
    'at %s needs a region',
    (endpoint) => {
      expect(() => signRequest({ endpoint })).toThrow('needs a region');
      expect(signRequest({ endpoint, user: '', secret: '' })).toEqual({});
    },
  );
});

describe('a resource with a security token', () => {
  it.each([
    ['SecurityTokenExpired', 'credentials have expired'],
    ['InvalidArgument', 'The endpoint names no region, so the request was signed for cn-hangzhou'],
  ])('sends it to OSS, and explains %s', async (code, expected) => {
    const server = Object.assign(await serveObject(`<Error><Code>${code}</Code></Error>`), { status: 403 });
    onTestFinished(server.close);
    const rules = `e_set("a", res_oss_file("${server.endpoint}", "STS.id", "hunter2", "lists", "a.txt", security_token="hidden"))`;
    expect((await failureOf(await openLive(rules))).message).toContain(expected);
    expect(server.requests[0].headers['x-oss-security-token']).toBe('hidden');
  });

  it('sends it to a logstore, and hides it in an error', async () => {
    const { url, requests } = await standIn(({ reply }) =>
      reply(401, { errorCode: 'Unauthorized', errorMessage: 'The security token hidden has expired' }),
    );
    const table = `res_log_logstore_pull("${url}", "STS.id", "hunter2", "ops", "hosts", ["a", "b"], security_token="hidden")`;
    const { message } = await failureOf(await openLive(`e_table_map(${table}, "a", "b")`));
    expect(message).toMatch(/token \*\*\* has expired.*credentials have expired/);
    expect(requests[0].headers['x-acs-security-token']).toBe('hidden');
  });
});
