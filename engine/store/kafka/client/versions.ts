import { type Connection, protocolAPIsById } from '@platformatic/kafka';
import { apiVersionsV1 } from '@platformatic/kafka/apis';
import { StoreError } from '../../errors.ts';
import * as requests from './requests.ts';

/** The first release that accepts every version in `requests.ts`: it added JoinGroup 9 and LeaveGroup 5. */
const OLDEST_KAFKA_VERSION = '3.2';

/** A broker closes the connection, with no reason, on a request version that it lacks. This names the versions instead. */
export async function assertRequestVersions(connection: Connection, address: string): Promise<void> {
  const { apiKeys } = await apiVersionsV1.api.async(connection, 'sluice', '1');
  if (!apiKeys.some(({ apiKey }) => apiKey === requests.metadataV12.api.key))
    throw new StoreError('storage', `${address} is a Kafka controller's port; expected a broker's port for clients.`);
  const unsupported = Object.values(requests)
    .map(({ api }) => ({ api, range: apiKeys.find(({ apiKey }) => apiKey === api.key) }))
    .filter(({ api, range }) => !range || api.version < range.minVersion || api.version > range.maxVersion);
  if (unsupported.length === 0) return;
  const isBrokerNewer = unsupported.every(({ api, range }) => range && api.version < range.minVersion);
  const names = unsupported.map(({ api }) => `${protocolAPIsById[api.key]} v${api.version}`).join(', ');
  const hint = isBrokerNewer
    ? 'That broker has dropped those versions: upgrade Sluice.'
    : `Sluice needs the brokers of Kafka ${OLDEST_KAFKA_VERSION} or later.`;
  throw new StoreError('storage', `The Kafka broker at ${address} does not accept ${names}. ${hint}`);
}
