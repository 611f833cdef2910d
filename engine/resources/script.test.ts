import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { enriched, failureOf, openLive, until } from '../../tests/live/script.ts';
import { serveObject } from '../../tests/support/object-server.ts';

async function objectServer(body) {
  const server = await serveObject(body);
  onTestFinished(server.close);
  return server;
}

const object = ({ endpoint }, more = '', file = 'zones.csv') =>
  `res_oss_file("${endpoint}", "id1", "hunter2", "lists", "${file}", base_retry_back_off=0.1, max_retry_back_off=0.4, ${more})`;
const mapping = (server, more) => `e_table_map(tab_parse_csv(${object(server, more)}), "zone", "region")`;
const regionOf = async (script) => (await enriched(script, [{ zone: 'a' }]))[0].region;

describe('a script with a live object', () => {
  it('reads it once, signed, and not before it is needed', async () => {
    const server = await objectServer('zone,region\na,east');
    const script = await openLive(mapping(server));
    expect(server.requests).toEqual([]);
    expect([await regionOf(script), await regionOf(script)]).toEqual(['east', 'east']);
    expect(server.requests).toMatchObject([
      {
        url: '/lists/zones.csv',
        headers: { authorization: expect.stringMatching(/^OSS4-HMAC-SHA256 Credential=id1\//) },
      },
    ]);
  });

  it('takes up a change, and is not sent an unchanged object again', async () => {
    const server = await objectServer('zone,region\na,east');
    const script = await openLive(mapping(server, 'change_detect_interval=0.1'));
    await script.ready();
    await until(() => server.requests.length).toBeGreaterThan(2);
    expect(server.sent).toBe(1);
    server.body = 'zone,region\na,west';
    await until(() => regionOf(script)).toBe('west');
  });

  it.each([
    ['the server fails', { status: 503 }, 'status 503'],
    [
      'the new contents lack a column',
      { body: 'zone,area\na,west' },
      'line 1 cannot use it. e_table_map: the table has no column',
    ],
  ])('keeps the last data and backs off while %s', async (_, change, reason) => {
    const server = await objectServer('zone,region\na,east');
    const failed = vi.fn();
    const script = await openLive(mapping(server, 'change_detect_interval=0.1'), { failed });
    await script.ready();
    Object.assign(server, change);
    await until(() => failed.mock.calls.length).toBeGreaterThan(3);
    expect(failed.mock.calls.slice(0, 4).map(([error]) => error.retryMilliseconds)).toEqual([100, 200, 400, 400]);
    expect(failed.mock.calls[0][0].message).toContain(reason);
    expect(await regionOf(script)).toBe('east');
    Object.assign(server, { status: 200, body: 'zone,region\na,west' });
    await until(() => regionOf(script)).toBe('west');
  });

  it('holds its events until the object can be read', async () => {
    const server = Object.assign(await objectServer('<Error><Code>NoSuchKey</Code>hunter2</Error>'), { status: 404 });
    const script = await openLive(mapping(server));
    await expect(regionOf(script)).rejects.toMatchObject({
      name: 'ResourceError',
      message: `res_oss_file cannot read object "lists/zones.csv" at ${server.endpoint.slice(7)}: the server answered with status 404 (NoSuchKey)`,
    });
    Object.assign(server, { status: 200, body: 'zone,region\na,east' });
    await until(() => regionOf(script)).toBe('east');
  });

  it('holds its events while the object is of no use', async () => {
    const server = await objectServer('zone,area\na,east');
    const script = await openLive(mapping(server));
    expect((await failureOf(script)).message).toContain("no column 'region'");
    server.body = 'zone,region\na,east';
    await until(() => regionOf(script)).toBe('east');
  });

  it('contacts nobody until its back-off is over', async () => {
    const server = Object.assign(await objectServer(''), { status: 500 });
    const script = await openLive(
      `e_set("a", res_oss_file("${server.endpoint}", bucket="b", file="f", base_retry_back_off=60))`,
    );
    await failureOf(script);
    expect((await failureOf(script)).message).toContain('status 500');
    expect(server.requests).toHaveLength(1);
    expect(server.requests[0].headers.authorization).toBeUndefined();
  });

  it('does not contact a host that is not allowed', async () => {
    const server = await objectServer('');
    const checkHost = vi.fn(() => Promise.reject(new Error('not allowed')));
    expect((await failureOf(await openLive(mapping(server), { checkHost }))).message).toMatch(/: not allowed$/);
    expect(checkHost).toHaveBeenCalledWith({ host: '127.0.0.1', port: Number(new URL(server.endpoint).port) });
    expect(server.requests).toEqual([]);
  });

  it('follows no redirect', async () => {
    const other = await objectServer('zone,region\na,east');
    const server = Object.assign(await objectServer(''), { status: 302, headers: { location: other.endpoint } });
    expect((await failureOf(await openLive(mapping(server)))).message).toContain('redirects are not followed');
    expect(other.requests).toEqual([]);
  });

  it('refuses an object past the limit of size', async () => {
    const server = Object.assign(await objectServer('x'), { headers: { 'content-length': 2 ** 30 } });
    expect((await failureOf(await openLive(mapping(server)))).message).toContain('passes the limit of 128 MiB');
  });

  it.each(['../other/file', '/file', 'a/./b'])('refuses the path %s', async (file) => {
    const server = await objectServer('');
    expect((await failureOf(await openLive(`e_set("a", ${object(server, '', file)})`))).message).toContain(
      'no leading slash',
    );
  });

  it('keeps marks in a path as part of the name', async () => {
    const server = await objectServer(gzipSync('née'));
    const script = await openLive(`e_set("a", ${object(server, 'decompress="gzip"', 'a b/é?#%.gz')})`);
    expect(await enriched(script, [{}])).toEqual([{ a: 'née' }]);
    expect(server.requests[0].url).toBe('/lists/a%20b/%C3%A9%3F%23%25.gz');
  });

  it('reads a resource that another one names', async () => {
    const [inner, outer] = [await objectServer('named.txt'), await objectServer('found')];
    const script = await openLive(`e_set("a", res_oss_file("${outer.endpoint}", bucket="b", file=${object(inner)}))`);
    expect(await enriched(script, [{}])).toEqual([{ a: 'found' }]);
    expect(outer.requests[0].url).toBe('/b/named.txt');
  });
});

describe('a job', () => {
  it.each([
    ['e_set("a", geo_parse(v("ip")))', 'ip_db=res_oss_file'],
    ['e_threat_intelligence("ip", "peer")', 'only on Alibaba Cloud'],
    ['e_tablestore_map("a", "e", "i", "s", "n", v("t"))', 'cannot read Tablestore'],
    ['e_redis_map("a", "b", host=v("host"))', 'the same for every event'],
    ['e_set("a", res_oss_file("127.0.0.1", bucket="b", file=v("f")))', 'the same for every event'],
    ['e_table_map(res_rds_mysql("127.0.0.1", "u", "p", "d"), "a", "b")', '"table" or "sql"'],
  ])('is refused for %s', async (source, reason) => {
    await expect(openLive(source)).rejects.toMatchObject({
      name: 'CompileError',
      message: expect.stringContaining(reason),
    });
  });

  it.each(['/tmp/sluice-test.sock', '127.0.0.1:0', 'user1:hunter2@127.0.0.1', '127.0.0.1,127.0.0.2', ''])(
    'is held for the address "%s", which is not repeated',
    async (address) => {
      const checkHost = vi.fn(() => Promise.reject(new Error('not allowed')));
      const script = await openLive(`e_set("a", res_rds_mysql("${address}", "u", "p4ss", "d", "t"))`, { checkHost });
      expect((await failureOf(script)).message).toMatch(
        /^res_rds_mysql cannot read table "t": its address must be a host/,
      );
      expect(checkHost).not.toHaveBeenCalled();
    },
  );

  it('without resources runs as it is', async () => {
    expect(await enriched(await openLive('e_set("b", v("a"))'), [{ a: '1' }])).toEqual([{ a: '1', b: '1' }]);
  });
});
