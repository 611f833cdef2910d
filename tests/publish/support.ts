import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, vi } from 'vitest';
import { publish } from '../../engine/publish/index.ts';
import { connectionAt } from '../../engine/workspace/connections.ts';
import { loadAnyJob } from '../../engine/workspace/job.ts';
import { batchesOfEvents, captured, clientAt, standIn } from '../remote/support.ts';
import { folderWith } from '../support/cli.ts';

export const serviceAt = (url: string, client = clientAt(url)) => ({
  connection: connectionAt({ name: 'test', endpoint: url }),
  client,
});

/** Gives each test a per-user folder of its own. */
export function freshHome() {
  beforeEach(() => void vi.stubEnv('SLUICE_HOME', folderWith()));
  afterEach(() => void vi.unstubAllEnvs());
}

export const eventually = (check) => vi.waitFor(check, { timeout: 50_000, interval: 50 });

let projects = 0;

/** A job's folder, in a project of its own. `settings` may say PROJECT. */
export function jobFolder(service, files: Record<string, string> = {}, project = `project-${projects++}`) {
  const settings =
    files['job.yml'] ??
    `kind: transformation
name: job
source: { project: PROJECT, logstore: raw }
targets:
  - { name: all, project: PROJECT, logstore: out }
${files.more ?? ''}`;
  const { more: _, ...others } = files;
  const folder = folderWith({
    ...(files['query.sql'] ? {} : { 'rules.sls': '' }),
    ...others,
    'job.yml': settings.replaceAll('PROJECT', project),
  });
  const read = (name: string) => readFileSync(path.join(folder, name), 'utf8');
  const write = (name: string, text: string) => writeFileSync(path.join(folder, name), text);
  return {
    folder,
    project,
    ref: { project, name: 'job' },
    read,
    write,
    edit: (name: string, old: string | RegExp, fresh: string) => write(name, read(name).replace(old, fresh)),
    load: () => loadAnyJob(folder),
    publish: async (options = {}, to = service) =>
      publish(to, await loadAnyJob(folder), { createLogstores: true, ...options }),
    send: (events: object[]) => service.client.import({ project, logstore: 'raw' }, batchesOfEvents(events)),
    rows: async (logstore = 'out') => (await captured(service.client, { project, logstore })).rows,
  };
}

export const SQL_JOB = `kind: scheduled-sql
name: job
source: { project: PROJECT, logstore: raw }
destination: { project: PROJECT, logstore: out }
schedule: { every: 1m, delay: 30s }
window: { from: "@m-1m", to: "@m" }
`;

const STATUS_BY_ACTION = { START: 'RUNNING', STOP: 'STOPPED', enable: 'ENABLED', disable: 'DISABLED' };

/**
 * Stands in for the cloud on loopback, as far as its documents go: it keeps one job as it was sent, secrets and all,
 * and every logstore exists. It refuses what the vendor's clients never send. Only the connection's description names the cloud.
 */
export async function cloudStandIn(job?: object) {
  const cloud = { job, sent: [], service: undefined, checkpoints: [], receiveTime: 0, startableStates: ['STOPPED'] };
  const { client } = await standIn(({ request: { method, url }, body, reply }) => {
    const { pathname, search, searchParams } = new URL(url, 'http://127.0.0.1');
    if (method !== 'GET') {
      const json = body.length > 0 ? JSON.parse(body) : undefined;
      cloud.sent.push({ call: `${method} ${pathname}${search}`, json });
      const refuse = (errorMessage) => reply(400, { errorCode: 'ParameterInvalid', errorMessage });
      const action = searchParams.get('action');
      if (pathname.includes('/consumergroups')) {
        cloud.checkpoints = json?.checkpoint ? [...cloud.checkpoints, json] : [];
      } else if (json) {
        cloud.job = { status: 'RUNNING', scheduleId: 'a'.repeat(32), createTime: 1, lastModifiedTime: 1, ...json };
      } else if (action) {
        const status = STATUS_BY_ACTION[action];
        if (!status) return refuse(`Unknown action ${action}.`);
        if (action === 'START' && !cloud.startableStates.includes(cloud.job.status)) return refuse('Cannot start.');
        cloud.job.status = status;
      }
      return reply(200);
    }
    if (pathname === '/') return reply(200, { owner: '42' });
    if (pathname.endsWith('/consumergroups'))
      return reply(200, [{ name: 'other' }, { name: `etl-${cloud.job.scheduleId}` }]);
    if (pathname.includes('/consumergroups/')) return reply(200, cloud.checkpoints);
    if (pathname.endsWith('/shards'))
      return reply(200, [{ shardID: 0, status: 'readwrite', inclusiveBeginKey: '0', exclusiveEndKey: 'f' }]);
    if (pathname.includes('/shards/'))
      return reply(200, {
        cursor: btoa(searchParams.get('from') === 'end' ? '9' : '0'),
        cursor_time: cloud.receiveTime,
      });
    if (pathname.startsWith('/logstores/')) return reply(200, { ttl: 1, shardCount: 1 });
    return cloud.job ? reply(200, cloud.job) : reply(404, { errorCode: 'JobNotExist', errorMessage: 'No such job.' });
  });
  cloud.service = serviceAt('https://cn-hangzhou.log.aliyuncs.com', client);
  return cloud;
}
