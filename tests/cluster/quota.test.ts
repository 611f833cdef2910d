import { randomBytes } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { Admin, connectionsApiChannel } from '@platformatic/kafka';
import { expect, it, onTestFinished } from 'vitest';
import { createWeb, groupOf, logOf, WEB } from '../support/store.ts';
import { closing, ordinary, testCluster } from './support.ts';

const GROUP_COUNT = 30;

it("reads every event, in order, under the broker's fetch quota", async () => {
  const { prefix, open } = testCluster();
  const writer = await open();
  await createWeb(writer);
  // 1.2 MB that does not compress, in batches of 40 kB. The quota's window admits 1 MB.
  for (let id = 0; id < GROUP_COUNT; id++) {
    const group = groupOf(logOf({ id: `${id}`, padding: randomBytes(30_000).toString('base64') }));
    await writer.logs.append([{ ...WEB, hashKey: '0', group }]);
  }
  const clientId = `${prefix}throttled`;
  await closing(new Admin(ordinary())).alterClientQuotas({
    entries: [
      {
        entities: [{ entityType: 'client-id', entityName: clientId }],
        ops: [{ key: 'consumer_byte_rate', value: 100_000, remove: false }],
      },
    ],
  });
  let throttledCount = 0;
  const countThrottled = ({ result }) => {
    if (result?.throttleTimeMs > 0) throttledCount++;
  };
  subscribe(connectionsApiChannel.asyncStart.name, countThrottled);
  onTestFinished(() => void unsubscribe(connectionsApiChannel.asyncStart.name, countThrottled));

  const { logs } = await open({ node: clientId });
  // The broker applies a new quota a moment after it has acknowledged it.
  while (throttledCount === 0) {
    const ids = [];
    for (let cursor = 0; cursor < GROUP_COUNT;) {
      const { groups, next } = await logs.read({ ...WEB, shard: 0 }, cursor, { count: 1000 });
      expect(groups).not.toEqual([]);
      ids.push(...groups.map((group) => Number(group.logs[0].values[0])));
      cursor = next;
    }
    expect(ids).toEqual([...Array(GROUP_COUNT).keys()]);
  }
});
