// The checks that the embedded store's fixtures and the cluster's share.

import { createHash } from 'node:crypto';
import { copyFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { type ServiceOptions, startService } from '../../app/service/server.ts';
import { folderWith } from '../support/cli.ts';
import { getFixturePath, readFixtureJson } from './fixture-files.ts';
import { createShopClient, PARAMETER_SECRETS, READER_KEY, readSnapshot, type ShopClient } from './shop.ts';

export const waitUntil = <T>(assertion: () => T | Promise<T>) =>
  vi.waitFor(assertion, { timeout: 50_000, interval: 100 });

/**
 * Until the test ends, sets the clock to the fixture's time, so that its events and instances have not expired, and
 * SLUICE_HOME to a new directory with the fixture's encryption key. Returns the fixture's `expected.json`.
 */
export function useFixtureEnvironment(fixture: string) {
  const expected = readFixtureJson(fixture, 'expected.json');
  const home = folderWith();
  const keyFile = getFixturePath(fixture, 'encryption.key');
  if (existsSync(keyFile)) copyFileSync(keyFile, path.join(home, 'encryption.key'));
  vi.useFakeTimers({ now: expected.time, toFake: ['Date'], shouldAdvanceTime: true });
  vi.stubEnv('SLUICE_HOME', home);
  vi.stubEnv('SHOP_READER_SECRET', READER_KEY.secret);
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  return expected;
}

/** Starts a service in this process with the fixtures' access file. It is closed when the test ends. */
export async function startShopService(options: ServiceOptions) {
  const service = await startService({ accessFile: getFixturePath('access-1/access.yml'), ...options });
  onTestFinished(service.close);
  return { ...service, client: createShopClient(service.url) };
}

/** The API shows all that the release that made the fixture showed. It may show more. */
export async function expectSnapshot(client: ShopClient, snapshot): Promise<void> {
  await waitUntil(async () => expect(await readSnapshot(client, 'orders' in snapshot.jobs)).toMatchObject(snapshot));
}

/** Each job resumes from its checkpoint, with its secret parameters and key pairs. */
export async function expectJobsResume({ call, createLogstore, readEvents, writeEvents }: ShopClient): Promise<void> {
  const expectIds = (logstore: string, ids: string) =>
    waitUntil(async () => expect((await readEvents(logstore)).map(({ id }) => id).join()).toBe(ids));
  await writeEvents('raw', [{ id: '6', amount: '600' }], Math.floor(Date.now() / 1000));
  await expectIds('orders', '1,2,5,3,6');
  await expectIds('large', '2,6');
  await expectIds('copies', '1,2,3,4,5,6');
  const digest = createHash('md5').update(PARAMETER_SECRETS.current).digest('hex');
  expect((await readEvents('orders')).at(-1)).toEqual({ id: '6', amount: '600', zone: 'east', digest });

  await createLogstore('absent');
  await expectIds('absent', '1,2,3,4,5,6');

  // Only event 4 still waits: event 3 was replayed before the fixture was saved.
  const { configuration, ...job } = await call('GET /jobs/orders');
  await call('PUT /jobs/orders', { ...job, configuration: { ...configuration, script: '' } });
  await call('PUT /jobs/orders/failedevents?action=REPLAY');
  await expectIds('orders', '1,2,5,3,6,4');

  await createLogstore('absent-totals');
  const { results } = await call('GET /jobs/failing/jobinstances');
  expect(results.map(({ state }) => state)).toEqual(['FAILED', 'FAILED']);
  for (const { instanceId } of results) await call(`PUT /jobs/failing/jobinstances/${instanceId}?state=RUNNING`);
  const readCounts = async (logstore: string) => (await readEvents(logstore)).map(({ orders }) => orders).sort();
  await waitUntil(async () => expect(await readCounts('absent-totals')).toEqual(['1', '4']));
  expect(await readCounts('totals')).toEqual(['1', '4']);
}
