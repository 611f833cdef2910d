import { expect, it } from 'vitest';
import { jobSummary } from '../../engine/publish/index.ts';
import { send } from '../../engine/remote/sdk.ts';
import { freshHome, jobFolder, SQL_JOB, serviceAt } from '../publish/support.ts';
import { KEY } from '../service/serve.ts';
import { embeddedService } from './support.ts';

const embedded = embeddedService();
freshHome();

it("a Sluice service takes Scheduled SQL's actions in either case, on both routes", async () => {
  const service = serviceAt(embedded.url);
  const job = jobFolder(service, { 'job.yml': SQL_JOB, 'query.sql': '* | select 1 limit 1' });
  await job.publish();
  for (const path of ['/jobs/job', '/scheduledsqls/job']) {
    const states = [];
    for (const action of ['disable', 'enable', 'DISABLE', 'ENABLE']) {
      const call = { action: 'UpdateJob', method: 'PUT', project: job.project, path, query: { action } };
      await send({ endpoint: embedded.url, key: KEY }, call);
      states.push((await jobSummary(service, job.ref)).state);
    }
    expect(states).toEqual(['stopped', 'running', 'stopped', 'running']);
  }
});
