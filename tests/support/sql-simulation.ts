import { randomBytes } from 'node:crypto';
import { AccessControl } from '../../engine/access/control.ts';
import { rootDirectory } from '../../engine/access/directory.ts';
import { servedHosts } from '../../engine/access/hosts.ts';
import { createJobs } from '../../engine/jobs/index.ts';
import { Keyring } from '../../engine/jobs/keyring.ts';
import { listInstances } from '../../engine/jobs/sql/instance-replies.ts';
import { SqlRunner } from '../../engine/jobs/sql/runner.ts';
import { runQuery } from '../../engine/query/index.ts';
import type { Store } from '../../engine/store/index.ts';
import { sqlJob } from './sql-jobs.ts';
import { ALL_TIME, groupOf, logOf } from './store.ts';

const NEVER = new AbortController().signal;

/**
 * A project whose Scheduled SQL jobs run only when the test steps them, so that the test decides the order of events.
 * Set the clock with `vi.setSystemTime`. Transformations are stored, but do not run.
 */
export async function createSimulation(store: Store, logstores: string[]) {
  const project = `p${randomBytes(6).toString('hex')}`;
  await store.catalog.createProject({ name: project, description: '', owner: '0' });
  for (const logstore of logstores)
    await store.catalog.createLogstore({ project, logstore, retentionDays: 30, shardCount: 2 });
  const directory = rootDirectory({ id: 'root', secret: 'root-secret' });
  const access = new AccessControl({ directory: () => directory, hosts: servedHosts([]), projects: store.catalog });
  const keyring = new Keyring({ sources: [], removesOtherKeys: false, restoreHint: '' });
  const { registry, supervisor } = createJobs({
    store,
    access,
    keyring,
    isOwnHost: () => true,
    scriptMemory: 64,
    warn() {},
  });
  await supervisor.close();
  const runners = new Map<string, SqlRunner>();
  const getJob = (name: string) => registry.get({ project, name });

  async function restart(name: string): Promise<void> {
    runners.get(name)?.close();
    runners.set(name, new SqlRunner(await getJob(name), registry.services, NEVER));
  }

  return {
    project,
    registry,
    getJob,
    restart,
    /** The job writes to the logstore of its own name, unless `configuration` names another. */
    async addJob(name: string, configuration = {}, schedule = {}) {
      await registry.create(project, sqlJob(name, { destProject: project, ...configuration }, schedule));
      await restart(name);
    },
    write: (logstore: string, times: number[], fields = { level: 'info' }) =>
      store.logs.append([{ project, logstore, group: groupOf(...times.map((time) => logOf(fields, time))) }]),
    step: (name: string) => runners.get(name).runStep(),
    /** Steps the jobs until none has work at the present time. */
    async runUntilIdle() {
      for (let isIdle = false; !isIdle;) {
        isIdle = true;
        for (const runner of runners.values()) while ((await runner.runStep()) === 0) isIdle = false;
      }
    },
    async query(logstore: string, query: string, range = ALL_TIME) {
      const { rows } = await runQuery(store.logs, { project, logstore, query, ...range });
      return rows.map((row) => Object.values(row).join(' '));
    },
    /** Reads every shard by cursor, as a consumer does. */
    async consume(logstore: string) {
      const pages = [0, 1].map((shard) => store.logs.read({ project, logstore, shard }, 0, { count: 1000 }));
      return (await Promise.all(pages)).flatMap(({ groups }) => groups.flatMap(({ logs }) => logs));
    },
    /** Oldest first, each merged with its summary. */
    async getInstances(name: string) {
      const instances = await listInstances(store.records, await getJob(name), {});
      return instances.map((instance) => ({ ...instance, ...JSON.parse(instance.summary) })).reverse();
    },
    describe: async (name: string) => registry.describe(await getJob(name), 'one'),
    close() {
      for (const runner of runners.values()) runner.close();
    },
  };
}
