import { tmpdir } from 'node:os';
import { Readable } from 'node:stream';
import { beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { AdvancedPreview, Held } from '../../app/studio/preview/advanced.ts';
import { PreviewSession } from '../../engine/preview/session.ts';
import { DEFAULT_ENVIRONMENT, standInFor } from '../../engine/runtime/environment.ts';
import { LogEvent } from '../../engine/runtime/event.ts';
import { enriched, openLive, until } from './script.ts';
import { PASSWORD, startRedis } from './servers.ts';

let server: Awaited<ReturnType<typeof startRedis>>;

beforeAll(async () => {
  server = await startRedis();
  return server.remove;
});

beforeEach(async () => {
  await server.admin('MSET', 's1', 'user1', 's2', '杭州', 'user1', 'team');
  await server.admin('CONFIG', 'RESETSTAT');
});

const lookUp = (from = 'session', to = 'user', more = `password="${PASSWORD}"`) =>
  `e_redis_map("${from}", "${to}", "127.0.0.1", ${server.port}, ${more})`;
const fetches = async () =>
  Number(/cmdstat_mget:calls=(\d+)/.exec(await server.admin('INFO', 'commandstats'))?.[1] ?? 0);

it('writes the values of the keys that exist and hold text', async () => {
  await server.admin('HSET', 'hash', 'a', 'b');
  const inputs = [{ session: 's1' }, { session: 's2' }, { session: 'none' }, { session: 'hash' }, { other: '1' }];
  const outputs = await enriched(await openLive(lookUp()), inputs);
  expect(outputs.map(({ user }) => user)).toEqual(['user1', '杭州', undefined, undefined, undefined]);
});

it('fetches a thousand keys with each command', async () => {
  const inputs = Array.from({ length: 5000 }, (_, at) => ({ session: `s${at % 2000}` }));
  const outputs = await enriched(await openLive(lookUp()), inputs);
  expect([outputs.length, outputs[4001], await fetches()]).toEqual([5000, { session: 's1', user: 'user1' }, 2]);
});

it('sees a changed value in the next batch', async () => {
  const script = await openLive(lookUp());
  await enriched(script, [{ session: 's1' }]);
  await server.admin('SET', 's1', 'user2');
  expect(await enriched(script, [{ session: 's1' }])).toEqual([{ session: 's1', user: 'user2' }]);
});

it('follows one key to the next, through a split and past a step that needs the value', async () => {
  const script = await openLive(
    `e_split("session")\n${lookUp()}\ne_set("upper", str_upper(v("user")))\n${lookUp('user', 'plan')}`,
  );
  expect(await enriched(script, [{ session: 's1,s2' }])).toEqual([
    { session: 's1', user: 'user1', upper: 'USER1', plan: 'team' },
    { session: 's2', user: '杭州', upper: '杭州' },
  ]);
});

it('comes to an end with keys that are random', async () => {
  const outputs = await enriched(await openLive(`e_set("session", str_uuid())\n${lookUp()}`), [{}, {}]);
  expect([new Set(outputs.map(({ session }) => session)).size, await fetches()]).toEqual([2, 1]);
});

it('takes a user, a database and an encoding', async () => {
  await server.admin('ACL', 'SETUSER', 'user1', 'on', '>other-pass', '~*', '+mget', '+select');
  await server.admin('SET', 'gbk', Buffer.from([0xba, 0xbc]));
  await server.admin('MOVE', 'gbk', '3');
  const script = await openLive(
    lookUp('session', 'user', 'db=3, username="user1", password="other-pass", encoding="gbk"'),
  );
  expect((await enriched(script, [{ session: 'gbk' }, { session: 's1' }])).map(({ user }) => user)).toEqual([
    '杭',
    undefined,
  ]);
});

it('fails only the event whose value is not text', async () => {
  await server.admin('SET', 'bytes', Buffer.from([0xff]));
  const outcomes = await (await openLive(lookUp())).run(
    ['bytes', 's1'].map((session) => LogEvent.fromFields({ session })),
  );
  expect(outcomes.map(({ failure }) => failure?.message)).toEqual([expect.stringContaining("can't decode"), undefined]);
});

it.each([
  ['a wrong password', 'password="wrong-3c1d"', 'WRONGPASS'],
  ['no password', '', 'NOAUTH'],
])('holds the batch for %s', async (_, more, reason) => {
  const error = await enriched(await openLive(lookUp('session', 'user', more)), [{ session: 's1' }]).catch(
    (error) => error,
  );
  expect(error).toMatchObject({ name: 'ResourceError', message: expect.stringContaining(reason) });
  expect(error.message).not.toContain('wrong-3c1d');
});

it('connects again when its connection was cut', async () => {
  const script = await openLive(lookUp());
  await enriched(script, [{ session: 's1' }]);
  expect(await server.admin('CLIENT', 'KILL', 'TYPE', 'normal')).toBeGreaterThan(0);
  expect(await enriched(script, [{ session: 's1' }])).toEqual([{ session: 's1', user: 'user1' }]);
});

it('holds the batch while the server is down', async () => {
  const script = await openLive(lookUp());
  await enriched(script, [{ session: 's1' }]);
  await server.stop();
  await expect(enriched(script, [{ session: 's1' }])).rejects.toThrow(
    /Redis database 0 at 127.0.0.1:\d+: .*ECONNREFUSED/,
  );
  await server.start();
  await server.admin('SET', 's1', 'back');
  await until(() => enriched(script, [{ session: 's1' }])).toEqual([{ session: 's1', user: 'back' }]);
});

it('is asked once for each key by the Advanced preview, whatever the edits', async () => {
  const agreed = { connection: 'Local', hosts: [`127.0.0.1:${server.port}`], round: 1, secrets: { password: 'cache' } };
  const advanced = new AdvancedPreview(agreed, { readSecret: async () => PASSWORD });
  const session = new PreviewSession(tmpdir());
  onTestFinished(() => {
    advanced.close();
    session.close();
  });
  session.open({ bytes: Readable.from([Buffer.from('{"session": "s1"}\n{"session": "none"}\n')]), name: 'a.jsonl' });
  const login = `password="\${password}"`;
  const chain = `${lookUp('session', 'user', login)}\n${lookUp('user', 'plan', login)}`;
  async function preview(rules) {
    let problems: unknown;
    await session.evaluate(
      rules,
      { ...DEFAULT_ENVIRONMENT, parameters: new Map([['password', standInFor('cache')]]) },
      (summary) => (problems = summary.problems),
      advanced.forScript(() => {}).analyse,
    );
    expect(problems).toEqual([]);
    return (await session.page({ offset: 0, limit: 9 })).rows.map(({ fields }) => Object.fromEntries(fields));
  }
  expect(await preview(chain)).toEqual([{ session: 's1', user: 'user1', plan: 'team' }, { session: 'none' }]);
  expect(await preview(`${chain}\ne_keep_fields("plan")`)).toEqual([{ plan: 'team' }, {}]);
  await expect(preview(lookUp('session', 'user', `db=1, ${login}`))).rejects.toThrow(Held);
  expect(await fetches()).toBe(2);
});

it('runs only the first events of a batch whose splits make many copies', async () => {
  const script = await openLive(`${lookUp()}\ne_split("piece")`);
  const event = LogEvent.fromFields({
    session: 's1',
    piece: Array.from({ length: 20_000 }, (_, index) => index).join(),
  });
  const outcomes = await script.run(Array(2048).fill(event), true);
  expect(outcomes.length).toBeLessThan(1000);
  expect(new Set(outcomes.map(({ deliveries }) => deliveries.length))).toEqual(new Set([20_000]));
});
