import { execFile } from 'node:child_process';
import { expect, it } from 'vitest';
import { eventually, newProject } from '../jobs/project.ts';
import { KEY_VARIABLES } from '../service/serve.ts';
import { folderWith, SLUICE } from './cli.ts';
import { sqlJob, T0 } from './sql-jobs.ts';
import { groupOf, logOf } from './store.ts';

/** What Scheduled SQL must do on every back end, seen through the API, the metrics and the command line. */
export function scheduledSqlBehaviour(startService: () => Promise<{ url: string }>): void {
  async function createRollup() {
    const service = await startService();
    const project = await newProject(service, { source: 2, counts: 2, copy: 1 });
    const env = { ...process.env, ...KEY_VARIABLES, SLUICE_HOME: folderWith() };
    const runCli = (...args: string[]) =>
      new Promise<{ status: number | null; output: string }>((resolve) => {
        const child = execFile(
          process.execPath,
          [SLUICE, ...args, '--endpoint', service.url],
          { env },
          (_, stdout, stderr) => resolve({ status: child.exitCode, output: stdout + stderr }),
        );
      });
    const createDefinition = (configuration = {}) =>
      sqlJob('counts', { sourceLogstore: 'source', destProject: project.name, toTime: T0 + 180, ...configuration });
    const queryCounts = async (logstore = 'counts') => {
      const request = { from: 0, to: 2 ** 32 - 1, query: '* | select n order by __time__, n' };
      return (await project.call(`POST /logstores/${logstore}/logs`, request)).data.map(({ n }) => Number(n));
    };
    return {
      project,
      runCli,
      queryCounts,
      createDefinition,
      title: `${project.name}/counts`,
      writeEvents: (count: number) =>
        project.write(groupOf(...Array.from({ length: count }, () => logOf({ id: 'a' }, T0)))),
      waitForCounts: (expected: number[], logstore?: string) =>
        eventually(async () => expect(await queryCounts(logstore)).toEqual(expected)),
      waitForJob: (expected: object) =>
        eventually(async () => expect(await project.call('GET /jobs/counts')).toMatchObject(expected)),
      async getMetric(name: string) {
        const text = await (await fetch(`${service.url}/metrics`)).text();
        return Number(new RegExp(`^${RegExp.escape(name)} (.*)$`, 'm').exec(text)?.[1]);
      },
    };
  }

  it('waits for a held transformation, counts its events, and replaces the count after late ones', async () => {
    const { project, runCli, title, createDefinition, writeEvents, waitForCounts, waitForJob, getMetric } =
      await createRollup();
    await writeEvents(10);
    await project.create('', { sinks: [project.target('clean')] });
    await project.call('POST /jobs', createDefinition({ sourceLogstore: 'clean' }));
    await waitForJob({ waiting: { message: expect.stringContaining('is held') } });
    expect(await runCli('status', title)).toMatchObject({
      status: 0,
      output: expect.stringMatching(/: waiting\s+Waiting since .* The transformation project-\d+\/job/),
    });
    expect(await getMetric('sluice_sql_jobs_waiting')).toBe(1);

    await project.addLogstore('clean');
    await waitForJob({ finished: true });
    const { results } = await project.call('GET /jobs/counts/jobinstances');
    expect(results.map(({ summary }) => JSON.parse(summary))).toMatchObject([
      { processedRows: 0, attempts: 1 },
      { processedRows: 10, attempts: 1 },
    ]);
    await writeEvents(2);
    await waitForCounts([12, 0]);
  });

  it('reports late events once a transformation has read the rows', async () => {
    const { project, runCli, title, createDefinition, writeEvents, queryCounts, waitForCounts, waitForJob, getMetric } =
      await createRollup();
    await writeEvents(3);
    await project.call('POST /jobs', createDefinition());
    await project.create('', { logstore: 'counts', sinks: [project.target('copy')] });
    await waitForCounts([3, 0], 'copy');
    await writeEvents(2);
    await waitForJob({ health: { lateWindows: 1, lateEvents: 2 } });
    expect(await runCli('status', title)).toMatchObject({
      status: 1,
      output: expect.stringMatching(/: incomplete.*1 window with 2 late events.*00:01:00Z +2 +A transformation/s),
    });
    expect(await getMetric('sluice_sql_late_events')).toBe(2);
    expect(await runCli('rerun', title, '--late')).toMatchObject({
      status: 1,
      output: expect.stringContaining('--force'),
    });
    expect(await queryCounts('copy')).toEqual([3, 0]);

    expect(await runCli('rerun', title, '--late', '--force')).toMatchObject({ status: 0 });
    await waitForCounts([5, 0]);
    await waitForJob({ finished: true, health: { lateWindows: 0 } });
  });

  it('shows failed instances, filters them, dismisses one and retries the others', async () => {
    const { project, runCli, title, createDefinition, writeEvents, waitForCounts, waitForJob, getMetric } =
      await createRollup();
    await writeEvents(1);
    await project.call('POST /jobs', createDefinition({ script: 'select 1 / count(*) as n', toTime: T0 + 240 }));
    await waitForJob({ finished: true, health: { failedInstances: 2, lastError: 'Division by zero.' } });
    expect((await runCli('jobs', project.name)).output).toContain('failing: 2 instances failed');
    expect(await getMetric('sluice_sql_failed_instances')).toBe(2);
    const { status, output } = await runCli('status', title, '--state', 'failed', '--json');
    const { instances } = JSON.parse(output);
    expect([status, instances.map(({ state }) => state)]).toEqual([1, ['failed', 'failed']]);

    expect((await runCli('dismiss', title, '--instance', instances[0].id)).output).toContain('Dismissed 1 instance.');
    await project.call('PUT /jobs/counts', createDefinition({ toTime: T0 + 240 }));
    expect((await runCli('rerun', title, '--failed')).output).toContain('1 instance will run again.');
    await waitForCounts([1, 0]);
    await waitForJob({ finished: true });
    expect(await runCli('status', title)).toMatchObject({ status: 0, output: expect.stringContaining(': finished') });
  });
}
