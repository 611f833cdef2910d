import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Clients } from '../../app/local/clients.ts';
import { addConnection, listConnections } from '../../engine/workspace/connections.ts';
import { listSecrets, readKey } from '../../engine/workspace/secrets.ts';
import { KEY } from '../service/serve.ts';
import { folderWith, sluice } from '../support/cli.ts';
import { clientAt, embeddedService, standIn } from './support.ts';

const embedded = embeddedService();
const TEMPORARY_KEY = { id: 'STS.temporary', secret: 'hidden-secret', securityToken: 'hidden+token/==' };
const METADATA_HOST = '100.100.100.200';
const ROLE = { ram_role_arn: 'acs:ram::42:role/publisher', ram_session_name: 'test' };
const PERMANENT = { access_key_id: 'permanent', access_key_secret: 'hidden-permanent' };
const TEMPORARY = {
  access_key_id: TEMPORARY_KEY.id,
  access_key_secret: TEMPORARY_KEY.secret,
  sts_token: TEMPORARY_KEY.securityToken,
};

beforeEach(() => void vi.stubEnv('SLUICE_HOME', folderWith()));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/**
 * Stubs the transport: every HTTP request goes to one loopback mock, whichever host it names, and a socket to any other
 * address throws. The mock is STS, the sign-in services, the metadata service, and an SLS that takes only `TEMPORARY_KEY`.
 */
async function mockVendor() {
  const vendor = { hosts: [], bodies: [], refusal: undefined };
  const { url } = await standIn(({ request, body, response, reply }) => {
    const { host, authorization, 'x-acs-security-token': token } = request.headers;
    if (host.endsWith('.log.aliyuncs.com')) {
      const isValid = authorization.includes(TEMPORARY_KEY.id) && token === TEMPORARY_KEY.securityToken;
      return isValid
        ? reply(200, { total: 0 })
        : reply(401, { errorCode: 'Unauthorized', errorMessage: authorization });
    }
    vendor.hosts.push(host);
    vendor.bodies.push(`${request.url} ${body}`);
    if (vendor.refusal) return reply(403, vendor.refusal);
    if (request.url === '/latest/api/token') return response.end('metadata-token');
    const Credentials = {
      AccessKeyId: TEMPORARY_KEY.id,
      AccessKeySecret: TEMPORARY_KEY.secret,
      SecurityToken: TEMPORARY_KEY.securityToken,
      Expiration: new Date(Date.now() + 3_600_000).toISOString().replace(/\.\d+/, ''),
    };
    reply(200, { Code: 'Success', Credentials, CloudCredential: Credentials, ...Credentials });
  });
  const { port } = new URL(url);
  const { request } = http;
  const reroute = ({ host, method, path, headers }) =>
    request({ host: '127.0.0.1', port, method, path, headers: { ...headers, host } });
  vi.spyOn(http, 'request').mockImplementation(reroute);
  vi.spyOn(https, 'request').mockImplementation(reroute);
  const { connect } = net.Socket.prototype;
  vi.spyOn(net.Socket.prototype, 'connect').mockImplementation(function (...args) {
    expect(args.flat()[0].host).toBe('127.0.0.1');
    return connect.apply(this, args);
  });
  return vendor;
}

let profileCount = 0;

/** Writes the configuration file with `profile`, and a current profile that would use the metadata service. */
function writeProfile(profile: object, name = `profile-${profileCount++}`) {
  const profiles = [
    { name, region_id: 'cn-hangzhou', ...profile },
    { name: 'instance', mode: 'EcsRamRole', ram_role_name: 'web' },
    { name: 'permanent', mode: 'AK', ...PERMANENT },
    { name: 'cyclic', mode: 'ChainableRamRoleArn', source_profile: 'cyclic', ...ROLE },
  ];
  const home = folderWith({ '.aliyun/config.json': JSON.stringify({ current: 'instance', profiles }) });
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
  return { name, home, configPath: path.join(home, '.aliyun/config.json') };
}

async function openProfile(profile: object) {
  const { name, configPath } = writeProfile(profile);
  await addConnection({ name: 'cloud', profile: name });
  return { name, configPath, client: await new Clients().open('cloud') };
}

describe('a key with a security token', () => {
  it('is saved, sent and never listed', async () => {
    await mockVendor();
    await addConnection({ name: 'cloud', region: 'cn-hangzhou', key: TEMPORARY_KEY });
    expect(await (await new Clients().open('cloud')).listProjects()).toEqual([]);
    expect(JSON.stringify([await listConnections(), await listSecrets()])).not.toContain('hidden');
  });

  it('is signed as a Sluice service expects', async () => {
    expect(await clientAt(embedded.url, { ...KEY, securityToken: 'token' }).listProjects()).toEqual([]);
  });

  it('is read from the environment and from standard input', async () => {
    const directory = folderWith();
    const endpoint = 'https://cn-hangzhou.log.aliyuncs.com';
    const { id, secret, securityToken } = TEMPORARY_KEY;
    vi.stubEnv('SLUICE_HOME', path.join(directory, '.home')).stubEnv('SLUICE_ACCESS_KEY_TOKEN', securityToken);
    vi.stubEnv('SLUICE_ACCESS_KEY_ID', id).stubEnv('SLUICE_ACCESS_KEY_SECRET', secret);
    sluice(directory, ['connection', 'add', 'cloud', '--region', 'cn-hangzhou']);
    expect(await readKey('cloud', endpoint)).toEqual(TEMPORARY_KEY);
    sluice(directory, ['secret', 'key', 'cloud', '--to', 'cloud', '--token'], 'STS.next\nsecret\ntoken\n');
    expect(await readKey('cloud', endpoint)).toEqual({ id: 'STS.next', secret: 'secret', securityToken: 'token' });
  }, 60_000);

  it.each([
    ['Unauthorized', 'The security token you provided has expired', TEMPORARY_KEY, 'credentials have expired'],
    ['SecurityTokenExpired', 'Refused', TEMPORARY_KEY, 'credentials have expired'],
    [
      'Unauthorized',
      'AccessKeyId not found',
      { ...TEMPORARY_KEY, securityToken: undefined },
      'need their security token',
    ],
    ['SignatureNotMatch', `x-acs-security-token:${TEMPORARY_KEY.securityToken}`, TEMPORARY_KEY, 'token:***'],
  ])('explains %s: %s', async (errorCode, errorMessage, key, expected) => {
    const { url, requests } = await standIn(({ reply }) => reply(401, { errorCode, errorMessage }));
    await expect(clientAt(url, key).listProjects()).rejects.toThrow(expected);
    expect(requests).toHaveLength(1);
  });
});

describe('a profile of the aliyun command', () => {
  const inOneHour = Math.floor(Date.now() / 1000) + 3600;
  const SIGN_IN = {
    cloud_sso_sign_in_url: 'https://signin.example.com/login',
    cloud_sso_account_id: '42',
    cloud_sso_access_config: 'config',
    access_token: 'hidden-sign-in',
  };

  it.each([
    ['StsToken', TEMPORARY, []],
    ['ststoken', TEMPORARY, []],
    ['RamRoleArn', { ...PERMANENT, ...ROLE, sts_region: 'cn-beijing' }, ['sts.cn-beijing.aliyuncs.com']],
    ['ChainableRamRoleArn', { source_profile: 'permanent', ...ROLE }, ['sts.aliyuncs.com']],
    ['OIDC', { oidc_provider_arn: 'provider', oidc_token_file: 'LICENSE', ...ROLE }, ['sts.aliyuncs.com']],
    ['CredentialsURI', { credentials_uri: 'http://keys.example.com/key' }, ['keys.example.com']],
    ['OAuth', { ...TEMPORARY, sts_expiration: inOneHour }, []],
    ['CloudSSO', { ...SIGN_IN, sts_token: 'old', cloud_sso_access_token_expire: inOneHour }, ['signin.example.com']],
    ['EcsRamRole', { ram_role_name: 'web' }, [METADATA_HOST]],
    ['RamRoleArnWithRoleName', { ram_role_name: 'web', ...ROLE }, [METADATA_HOST, 'sts.aliyuncs.com']],
  ])('in the mode %s asks only its own source, on first use', async (mode, fields, expectedHosts) => {
    const vendor = await mockVendor();
    const { client } = await openProfile({ mode, ...fields });
    expect(vendor.hosts).toEqual([]);
    expect(await client.listProjects()).toEqual([]);
    expect([...new Set(vendor.hosts)]).toEqual(expectedHosts);
  });

  it('in the mode External runs its command, and leaves the file unchanged', async () => {
    await mockVendor();
    const directory = folderWith({ 'key.cjs': `console.log('${JSON.stringify({ mode: 'StsToken', ...TEMPORARY })}')` });
    const { client, configPath } = await openProfile({
      mode: 'External',
      process_command: `node ${directory}/key.cjs`,
    });
    const before = readFileSync(configPath, 'utf8');
    expect(await client.listProjects()).toEqual([]);
    expect(readFileSync(configPath, 'utf8')).toBe(before);
  });

  it('assumes its role once, with the external id, and again before the key expires', async () => {
    const vendor = await mockVendor();
    const { client } = await openProfile({ mode: 'RamRoleArn', ...PERMANENT, ...ROLE, external_id: 'partner' });
    await Promise.all([client.listProjects(), client.listProjects()]);
    expect(vendor.bodies).toEqual([expect.stringMatching(/AccessKeyId=permanent.*ExternalId=partner/)]);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_500_000 });
    await client.listProjects();
    expect(vendor.bodies).toHaveLength(2);
  });

  it('is read again when it changes, and a refused key falls back to no other source', async () => {
    const vendor = await mockVendor();
    const { name, client } = await openProfile({ mode: 'AK', ...PERMANENT });
    await expect(client.listProjects()).rejects.toThrow('LOG permanent:');
    writeProfile({ mode: 'StsToken', ...TEMPORARY }, name);
    expect(await client.listProjects()).toEqual([]);
    expect(vendor.hosts).toEqual([]);
  });

  it.each([
    [{ mode: 'RamRoleArn', ...PERMANENT, ...ROLE }, /mode RamRoleArn\) gave no credentials: .* \(NoPermission\)/],
    [
      { mode: 'CloudSSO', ...SIGN_IN, cloud_sso_access_token_expire: 1 },
      /mode CloudSSO\) gave no credentials: .*expired/,
    ],
  ])('%j fails with the cause, and without a secret', async (profile, expected) => {
    const vendor = await mockVendor();
    vendor.refusal = { Code: 'NoPermission', Message: 'hidden-echo' };
    const { message } = await (await openProfile(profile)).client.listProjects().catch((error) => error);
    expect(message).toMatch(expected);
    expect(`${message} ${vendor.hosts}`).not.toMatch(new RegExp(`hidden|${METADATA_HOST}`));
  });

  it.each([
    [{ mode: 'RsaKeyPair' }, 'the mode "RsaKeyPair", which Sluice does not support'],
    [{ mode: 'BearerToken' }, 'the mode "BearerToken"'],
    [{ mode: 'StsToken', ...PERMANENT }, 'has no sts_token'],
    [{ mode: 'ChainableRamRoleArn', source_profile: 'absent', ...ROLE }, '"absent" is not in'],
    [{ mode: 'ChainableRamRoleArn', source_profile: 'cyclic', ...ROLE }, 'cyclic -> cyclic'],
    [{ mode: 'AK', ...PERMANENT, region_id: '' }, 'a profile that has a region_id'],
  ])('%j is refused when the connection is added', async (profile, expected) => {
    await expect(addConnection({ name: 'cloud', profile: writeProfile(profile).name })).rejects.toThrow(expected);
    expect(await listConnections()).toHaveLength(1);
  });

  it('in a malformed file is not quoted', async () => {
    const { name, configPath } = writeProfile({});
    writeFileSync(configPath, '{"profiles": hidden');
    await expect(addConnection({ name: 'cloud', profile: name })).rejects.toThrow(/file of the aliyun command\.$/);
  });

  it('is not used by a connection that has no key', async () => {
    const vendor = await mockVendor();
    writeProfile({});
    vi.stubEnv('ALIBABA_CLOUD_ECS_METADATA', 'web');
    await addConnection({ name: 'cloud', region: 'cn-hangzhou' });
    await expect(new Clients().open('cloud')).rejects.toThrow('There is no key for "cloud"');
    const keylessClient = clientAt('https://cn-hangzhou.log.aliyuncs.com', { id: '', secret: '' });
    await expect(keylessClient.deleteProject('web')).rejects.toThrow();
    expect(vendor.hosts).toEqual([]);
  });

  it('is added on the command line, with its region', () => {
    const { name, home } = writeProfile({ mode: 'AK', ...PERMANENT });
    expect(sluice(home, ['connection', 'add', 'cloud', '--profile', name]).status).toBe(0);
    expect(JSON.parse(sluice(home, ['connection', 'list', '--json']).stdout)[1]).toEqual({
      name: 'cloud',
      kind: 'region',
      endpoint: 'https://cn-hangzhou.log.aliyuncs.com',
      profile: name,
    });
  }, 60_000);
});
