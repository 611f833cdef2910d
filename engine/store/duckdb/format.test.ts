import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, it } from 'vitest';
import { ALL_TIME, createWeb, groupOf, logOf, openTestStore, storeFolder, WEB } from '../../../tests/support/store.ts';
import { openStore } from '../index.ts';

// Users have stores like this one. Never edit it: a new format gets a text of its own.
const VERSION_1 = String.raw`
  CREATE TABLE records (key VARCHAR PRIMARY KEY, value VARCHAR NOT NULL);
  INSERT INTO records VALUES
    ('project/shop', '{"name":"shop","description":"A shop","owner":"0","createTime":10,"modifyTime":11}'),
    ('logstore/00112233445566ff', '{"project":"shop","logstore":"web","retentionDays":3650,"shards":[
      {"id":0,"beginKey":"00000000000000000000000000000000","endKey":"80000000000000000000000000000000"},
      {"id":1,"beginKey":"80000000000000000000000000000000","endKey":"ffffffffffffffffffffffffffffffff"}],
      "settings":{"mode":"query"},"index":{"keys":{}},"createTime":12,"modifyTime":13}'),
    ('logstore/00112233445566ff/expired', '{"ends":[4,9],"receiveTime":900}'),
    ('logstore/00112233445566ff/checkpoint/0/job',
      '{"project":"shop","logstore":"web","shard":0,"consumer":"job","cursor":4,"updateTime":950}');
  CREATE TABLE events_00112233445566ff (
    shard INTEGER, cursor BIGINT, receive_time BIGINT, topic VARCHAR, source VARCHAR, tags VARCHAR, group_bytes BIGINT,
    position INTEGER, time BIGINT, nanos BIGINT, names VARCHAR, fields VARCHAR USING COMPRESSION zstd
  );
  INSERT INTO events_00112233445566ff VALUES
    (0, 4, 1000, 't', 's', decode('\x1Ehost\x1Fh'), 170, 0, 990, NULL, decode('\x1Ea\x1F\x1Eb\x1F'), decode('\x1Ea\x1F1\x1Eb\x1F')),
    (0, 4, 1000, 't', 's', decode('\x1Ehost\x1Fh'), 170, 1, 990, 5, NULL, decode('\x1Ea\x1F\x1D\x01\x1D\x02\x1D\x03\x1Eb\x1F2'))`;

const VERSION_2 = `${VERSION_1}; INSERT INTO records VALUES ('record/shop/notes/a/b', '{"n":1}')`;

async function folderOf(format: number, sql: string) {
  const folder = storeFolder();
  writeFileSync(path.join(folder, 'store.json'), `{"format":${format}}`);
  const instance = await DuckDBInstance.create(path.join(folder, 'store.duckdb'), {
    storage_compatibility_version: 'v2.0.0',
  });
  const connection = await instance.connect();
  await connection.run(sql);
  connection.closeSync();
  instance.closeSync();
  return folder;
}

it('opens a store of format 1, and writes on', async () => {
  const { catalog, logs } = await openTestStore(await folderOf(1, VERSION_1), { now: () => 500 });
  expect(await catalog.listProjects()).toEqual([
    { name: 'shop', description: 'A shop', owner: '0', createTime: 10, modifyTime: 11 },
  ]);
  expect(await catalog.getLogstore(WEB)).toMatchObject({
    retentionDays: 3650,
    settings: { mode: 'query' },
    index: { keys: {} },
  });
  expect(await logs.checkpoints(WEB)).toEqual([{ ...WEB, shard: 0, consumer: 'job', cursor: 4, updateTime: 950 }]);
  expect(await logs.cursor({ ...WEB, shard: 1 }, 'begin')).toBe(9);

  const group = groupOf(logOf({ c: '3' }));
  await logs.append([{ ...WEB, hashKey: '7', group }]);
  const old = [logOf({ a: '1', b: '' }, 990), { ...logOf({ a: '\x1d\x1e\x1f', b: '2' }, 990), nanos: 5 }];
  expect((await logs.read({ ...WEB, shard: 0 }, 0, { count: 9 })).groups).toEqual([
    { cursor: 4, receiveTime: 1000, topic: 't', source: 's', tags: [['host', 'h']], logs: old },
    { cursor: 5, receiveTime: 1000, ...group },
  ]);
  expect(await (await logs.openQuery(WEB, ALL_TIME)).names()).toEqual({ fields: ['a', 'b', 'c'], tags: ['host'] });
});

it('marks a store of format 1 as upgraded', async () => {
  const folder = await folderOf(1, VERSION_1);
  await openTestStore(folder);
  expect(JSON.parse(readFileSync(path.join(folder, 'store.json'), 'utf8'))).toEqual({ format: 3 });
});

it('opens a store of format 2', async () => {
  const { records } = await openTestStore(await folderOf(2, VERSION_2));
  expect(await records.list('shop', '')).toEqual([{ key: 'notes/a/b', value: { n: 1 } }]);
});

it('refuses a newer format, and touches nothing', async () => {
  const directory = await folderOf(4, 'PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE later (a INTEGER)');
  const files = () => readdirSync(directory).map((name) => [name, readFileSync(path.join(directory, name), 'latin1')]);
  const before = files();
  await expect(openStore(directory)).rejects.toMatchObject({ code: 'newer-format' });
  expect(files()).toEqual(before);
});

it('does not guess the format of a store that has lost its mark', async () => {
  const folder = await folderOf(1, VERSION_1);
  rmSync(path.join(folder, 'store.json'));
  await expect(openStore(folder)).rejects.toThrow(/format cannot be read/);
});

it('finishes a first start that was cut short', async () => {
  const folder = storeFolder();
  writeFileSync(path.join(folder, 'store.json'), '{"format":1}');
  writeFileSync(path.join(folder, 'store.duckdb'), '');
  const store = await openTestStore(folder);
  await createWeb(store);
  expect(await store.catalog.listLogstores('shop')).toMatchObject([WEB]);
});
