import { expect, it } from 'vitest';
import { stopJob } from '../../engine/publish/index.ts';
import { listJobMetrics } from '../../engine/publish/job-metrics.ts';
import { sharedService } from '../service/serve.ts';
import { eventually, freshHome, jobFolder, SQL_JOB, serviceAt } from './support.ts';

const served = sharedService();
freshHome();

it("lists a transformation's failed events, and its lag once it has stopped", async () => {
  const service = serviceAt(served.url);
  const job = jobFolder(service, { 'rules.sls': 'e_set("n", ct_int(v("n")))' });
  const fetchMetrics = async () => (await listJobMetrics(service, job.project))[0];
  await job.publish();
  await job.send([{ n: 1 }, { n: 'x' }]);
  await eventually(async () =>
    expect(await fetchMetrics()).toEqual({
      name: 'job',
      lag: 0,
      failures: { count: 1, more: false, unit: 'event' },
      gaps: [],
    }),
  );
  await stopJob(service, job.ref);
  await job.send([{ n: 2 }]);
  await eventually(async () => expect((await fetchMetrics()).lag).toBeGreaterThan(0));
});

it("lists a Scheduled SQL job's failed instances, and no lag once its range has run", async () => {
  const service = serviceAt(served.url);
  const job = jobFolder(service, {
    'job.yml': `${SQL_JOB}range: { from: 2026-03-02T00:01:00Z, to: 2026-03-02T00:03:00Z }\nretry: { times: 1, timeout: 1s }`,
    'query.sql': '* | select cast(n as bigint) as n limit 1',
  });
  await service.client.ensureLogstore({ project: job.project, logstore: 'raw' });
  await job.send([{ __time__: 1772409600, n: 'x' }]);
  expect((await job.publish()).outcome).toBe('published');
  await eventually(async () =>
    expect(await listJobMetrics(service, job.project)).toMatchObject([
      { lag: 0, failures: { count: 1, unit: 'instance' } },
    ]),
  );
});
