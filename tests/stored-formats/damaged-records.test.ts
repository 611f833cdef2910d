import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { pino } from 'pino';
import { expect, it } from 'vitest';
import { folderWith } from '../support/cli.ts';
import { restoreFixture } from './fixture-files.ts';
import { startShopService, useFixtureEnvironment, waitUntil } from './service-checks.ts';

/** Starts a service on store-2, after setting each record that meets `getCondition(jobs)` to the SQL `valueSql`. */
async function startDamaged(getCondition: (jobs) => string, valueSql: string) {
  const { jobs } = useFixtureEnvironment('store-2').snapshot;
  const dataFolder = restoreFixture('store-2/data', folderWith());
  const instance = await DuckDBInstance.create(path.join(dataFolder, 'store.duckdb'));
  const connection = await instance.connect();
  const { rowsChanged } = await connection.run(`UPDATE records SET value = ${valueSql} WHERE ${getCondition(jobs)}`);
  connection.closeSync();
  instance.closeSync();
  expect(rowsChanged).toBeGreaterThan(0);

  const lines: string[] = [];
  const log = pino({ level: 'warn' }, { write: (line) => lines.push(line) });
  const { client } = await startShopService({ dataFolder, log });
  await client.writeEvents('raw', [{ id: '6', amount: '6' }], Math.floor(Date.now() / 1000));
  await waitUntil(async () => expect(await client.readEvents('orders')).toHaveLength(5));
  const listJobNames = async () => (await client.call('GET /jobs')).results.map(({ name }) => name);
  const expectLogged = (pattern: RegExp) => waitUntil(() => expect(lines.join()).toMatch(pattern));
  return { client, listJobNames, expectLogged };
}

it.each([
  ['a renamed property', `replace(value, '"sinks"', '"targets"')`, 'definition.configuration.sinks'],
  ['truncated JSON', 'left(value, 40)', 'expected a JSON object'],
])('runs the other jobs beside a job record with %s, and can delete it', async (_, valueSql, reason) => {
  const { client, listJobNames, expectLogged } = await startDamaged(() => "key = 'record/shop/job/copy'", valueSql);
  expect(await listJobNames()).toEqual(['failing', 'held', 'orders', 'stopped', 'totals']);
  await expect(client.call('GET /jobs/copy')).rejects.toThrow(`"shop/job/copy" is damaged (${reason}`);
  await expectLogged(/shop\/job\/copy\\" is damaged/);
  await client.call('DELETE /jobs/copy');
  await expect(client.call('GET /jobs/copy')).rejects.toThrow('JobNotExist');
});

it.each([
  ['checkpoint', /checkpoint\/0\/etl-\w+\\" is damaged/],
  ['shard', /shop\/state\/\w+\/shard\/\w+\/0\\" is damaged/],
])('holds only the job whose %s record is damaged, and repeats none of its events', async (kind, message) => {
  const getCondition = (jobs) => `key LIKE '%/${kind}/%${jobs.copy.job.scheduleId}%'`;
  const { client, listJobNames, expectLogged } = await startDamaged(getCondition, "'[]'");
  await expectLogged(message);
  expect(await listJobNames()).toHaveLength(6);
  await waitUntil(async () => expect((await client.call('GET /jobs/copy')).holds[0].message).toContain('is damaged'));
  expect(await client.readEvents('copies')).toHaveLength(5);

  await client.call('PUT /jobs/copy?action=RERUN');
  await waitUntil(async () => expect(await client.readEvents('copies')).toHaveLength(11));
});

it('fails only the logstore whose record is damaged, and does not reuse its name', async () => {
  const condition = `key LIKE 'logstore/%' AND value LIKE '%"logstore":"sharded"%'`;
  const { client, expectLogged } = await startDamaged(() => condition, `replace(value, '"shards"', '"parts"')`);
  await expectLogged(/logstore\/\w+\\" is damaged \(shards/);
  await expect(client.call('GET /logstores/sharded')).rejects.toThrow('is damaged');
  await expect(client.createLogstore('sharded')).rejects.toThrow('is damaged');
});

it('lists a Scheduled SQL job whose progress is damaged, with the error', async () => {
  const getCondition = () => "key LIKE 'record/shop/state/%/progress' AND key NOT LIKE '%/replay/%'";
  const { client } = await startDamaged(getCondition, `'{"renamed":1}'`);
  const { results } = await client.call('GET /jobs');
  expect(results).toHaveLength(6);
  expect(results.at(-1)).toMatchObject({
    name: 'totals',
    holds: [{ message: expect.stringMatching(/progress" is damaged \(next/) }],
  });
});
