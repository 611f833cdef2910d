import { scryptSync } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import type { Logger } from 'pino';
import { type AccessKey, sharedRootKey, storedRootKey } from '../../engine/access/keys.ts';
import { encryptStoredJobs } from '../../engine/jobs/encryption.ts';
import type { Keyring } from '../../engine/jobs/keyring.ts';
import { listRetentionClaims } from '../../engine/jobs/retention.ts';
import { messageOf } from '../../engine/python/errors.ts';
import { type ClusterStore, openCluster, openStore, type Store } from '../../engine/store/index.ts';
import { addressOf } from '../../engine/store/kafka/settings.ts';
import { fileFault, readBytes } from '../../engine/workspace/files.ts';
import type { ServiceOptions } from './server.ts';

/** Opens the embedded store, or joins the cluster, and encrypts its jobs' secrets with the current keys. */
export async function openStorage(options: ServiceOptions, keyring: Keyring, log: Logger) {
  const { dataFolder, kafka, key } = options;
  const warn = (err: Error) => log.warn({ err }, 'upkeep failed');
  await mkdir(dataFolder, { recursive: true }).catch((error: unknown) => {
    throw fileFault('make the data folder', dataFolder, error);
  });
  const encryptRecords = (store: Store) => encryptStoredJobs(store, keyring);
  // Jobs keep running, and the next start tries again.
  const onFailure = (error: unknown) =>
    log.error(
      { reason: messageOf(error) },
      "jobs' stored secrets could not be encrypted, and may remain in plain text",
    );
  if (!kafka) {
    const { openUpgradedStore } = await import('../../engine/store/duckdb/upgrade.ts');
    const steps = { openStore: () => openStore(dataFolder, { warn, listRetentionClaims }), encryptRecords, onFailure };
    const store = await openUpgradedStore(dataFolder, steps);
    await encryptRecords(store).catch(onFailure);
    return { store, rootKey: async () => key ?? storedRootKey(dataFolder) };
  }
  log.info({ brokers: kafka.brokers.map(addressOf) }, 'connecting to Kafka');
  const store = await openCluster(dataFolder, kafka, { warn });
  await encryptRecords(store).catch(onFailure);
  async function rootKey(): Promise<AccessKey> {
    const root = key ?? (await sharedRootKey(dataFolder, (own) => store.agree('root-key', (old) => old ?? own)));
    if (await accessDiffers(store, root, options.accessFile))
      log.warn(
        'the root key or the access file differs from that of the node that started last: give all nodes the same',
      );
    return root;
  }
  return { store, rootKey };
}

/** Keys that the operator gives stay out of Kafka: only a digest goes there. A difference is no fault while they are being changed. */
async function accessDiffers(store: ClusterStore, root: AccessKey, accessFile: string | undefined): Promise<boolean> {
  const accounts = accessFile === undefined ? '' : await readBytes(accessFile);
  const digest = scryptSync(`${root.secret}\n${accounts}`, root.id, 16).toString('hex');
  let last: string | undefined;
  await store.agree('access-digest', (old) => {
    last = old;
    return digest;
  });
  return last !== undefined && last !== digest;
}
