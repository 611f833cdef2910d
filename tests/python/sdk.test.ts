import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import { KEY_VARIABLES, sharedService } from '../service/serve.ts';

const service = sharedService();

async function runScript(name: string, ...more: string[]) {
  // With the service as its proxy, the SDK does not look up `<project>.127.0.0.1`.
  const env = { PATH: process.env.PATH, http_proxy: service.url, ...KEY_VARIABLES };
  const args = ['-B', `tests/python/${name}`, service.address, ...more];
  return JSON.parse(
    (await promisify(execFile)(process.env.SDK_PYTHON ?? 'python3', args, { env, timeout: 110_000 })).stdout,
  );
}

describe.each(['v1', 'v4'])("the vendor's Python SDK, signing with %s", (version) => {
  const seen = {};

  beforeAll(async () => {
    Object.assign(seen, await runScript('sdk_tour.py', version));
  }, 120_000);

  it('makes a project, a logstore and an index', () => {
    expect(seen.catalog).toEqual({
      description: '商店',
      projects: [`shop-${version}`],
      logstores: ['access'],
      ttl: 30,
      shards: [0, 1],
      indexed: ['id'],
    });
  });

  it.each([
    ['lz4', 'lz4'],
    ['deflate', 'deflate'],
    ['none', ''],
  ])('pulls what it wrote, with compression %s', (name, compression) => {
    expect(seen.pulls[name]).toMatchObject({
      compression,
      events: 151,
      atEnd: true,
      first: { id: '0', note: '日志', __topic__: 'web', __source__: '192.0.2.7', '__tag__:zone': 'east' },
    });
  });

  it('pulls nothing at the end', () => {
    expect(seen.pulls.end).toMatchObject({ events: 0, atEnd: true });
  });

  it('finds a cursor by its receive time', () => {
    expect(seen.cursorByTime).toEqual([btoa('0'), btoa('0')]);
  });

  it.each(['v1', 'v2'])('searches, pages and runs SQL with GetLogs %s', (api) => {
    expect(seen[api]).toMatchObject({
      search: ['147', '144'],
      paged: 151,
      sql: [
        { method: 'POST', number: '50' },
        { method: 'GET', number: '101' },
      ],
    });
  });

  it('gets a histogram', () => {
    expect(seen.histogram).toBe(50);
  });

  it.each([
    ['wrong secret', 401, 'SignatureNotMatch'],
    ['a second index', 400, 'IndexAlreadyExist'],
    ['bytes that are not UTF-8', 400, 'InvalidEncoding'],
    ['a large body', 400, 'PostBodyTooLarge'],
    ['a large body in lz4', 400, 'PostBodyTooLarge'],
    ['an operation that we lack', 400, 'OperationNotSupported'],
    ['a deleted logstore', 404, 'LogStoreNotExist'],
    ['a deleted project', 404, 'ProjectNotExist'],
  ])('gets the right error for %s', (name, status, code) => {
    expect(seen.refusals[name]).toEqual([status, code]);
  });
});

it("the vendor's Python SDK manages Scheduled SQL, and retries its instances", { timeout: 120_000 }, async () => {
  expect(await runScript('sdk_sql.py')).toMatchObject({
    job: { displayName: 'Hits', status: 'ENABLED', configuration: { parameters: { labelKeys: '["method"]' } } },
    listed: ['hits'],
    failure: expect.stringContaining('has no column hits'),
    retried: { state: 'SUCCEEDED', errorMessage: '', scheduleTimeInMillis: 1767225720_000 },
    samples: ['2.0', '1.0'].map((__value__) => ({ __labels__: '{"method":"GET"}', __value__ })),
    deleted: [404, 'JobNotExist'],
  });
});

it("the vendor's Python SDK manages a transformation", { timeout: 120_000 }, async () => {
  const seen = await runScript('sdk_etl.py');
  expect(seen).toMatchObject({
    job: { displayName: 'Label', type: 'ETL', status: 'RUNNING', schedule: { type: 'Resident' } },
    twice: [400, 'JobAlreadyExist'],
    stopped: 'STOPPED',
    checkpoints: [{ shard: 0, checkpoint: btoa('1') }],
    events: [
      { id: '1', label: 'first', __topic__: 'web' },
      { id: '2', label: 'second', __topic__: 'web' },
    ],
    listed: ['label'],
    deleted: [404, 'JobNotExist'],
  });
  expect(JSON.stringify(seen)).not.toContain(KEY_VARIABLES.SLUICE_ACCESS_KEY_SECRET);
});
