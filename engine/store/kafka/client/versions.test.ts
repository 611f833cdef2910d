import { once } from 'node:events';
import { createServer } from 'node:net';
import { Writer } from '@platformatic/kafka';
import { expect, it, onTestFinished } from 'vitest';
import { Brokers } from './brokers.ts';
import * as requests from './requests.ts';

/** Connects to a server that answers ApiVersions with the range that `getRange` returns for each request. */
async function connectTo(getRange) {
  const ranges = Object.values(requests).flatMap(({ api }) => (getRange(api) ? [[api.key, ...getRange(api)]] : []));
  const appendRange = (writer, [key, min, max]) => writer.appendInt16(key).appendInt16(min).appendInt16(max);
  const server = createServer((socket) =>
    socket.once('data', (request) => {
      const header = Writer.create().appendInt32(request.readInt32BE(8)).appendInt16(0);
      socket.write(header.appendArray(ranges, appendRange, false, false).appendInt32(0).prependLength().buffer);
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const brokers = new Brokers({ brokers: [{ host: '127.0.0.1', port: server.address().port }] }, 'test');
  onTestFinished(() => {
    brokers.close();
    server.close();
  });
  return brokers.persist('be reached', () => brokers.askAny(async () => 'connected'));
}

const JOIN_GROUP = requests.joinGroupV9.api.key;

it('connects to a broker that accepts every request version', async () => {
  expect(await connectTo(({ version }) => [version, version])).toBe('connected');
});

it('names the oldest supported Kafka to an older broker', async () => {
  await expect(connectTo(({ key }) => [0, key === JOIN_GROUP ? 7 : 20])).rejects.toThrow(
    /does not accept JoinGroup v9\. Sluice needs the brokers of Kafka 3\.2 or later/,
  );
});

it('asks for an upgrade when a broker has dropped a request version', async () => {
  await expect(connectTo(({ key }) => [key === JOIN_GROUP ? 10 : 0, 20])).rejects.toThrow(/upgrade Sluice/);
});

it("recognizes a controller's port", async () => {
  await expect(connectTo(({ key }) => key !== requests.metadataV12.api.key && [0, 20])).rejects.toThrow(/controller/);
});
