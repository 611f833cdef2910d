import { expect, it } from 'vitest';
import { ownService } from '../service/serve.ts';
import { folderWith } from '../support/cli.ts';
import { scheduledSqlBehaviour } from '../support/sql-behaviour.ts';
import { group, newProject } from './project.ts';

scheduledSqlBehaviour(() => ownService(folderWith()));

it("includes the jobs' processes in the memory metric", async () => {
  const service = await ownService(folderWith());
  const project = await newProject(service);
  async function getResidentMebibytes() {
    const text = await (await fetch(`${service.url}/metrics`)).text();
    return Number(/^process_resident_memory_bytes (.*)$/m.exec(text)[1]) / 2 ** 20;
  }
  await project.write(group(['1']));
  for (const name of ['one', 'two', 'three']) await project.create('', {}, name);
  await project.holds(['1', '1', '1']);
  const withJobs = await getResidentMebibytes();
  for (const name of ['one', 'two', 'three']) await project.call(`DELETE /etls/${name}`);
  // An idle Node.js process takes over 30 MiB.
  await expect.poll(getResidentMebibytes, { timeout: 30_000 }).toBeLessThan(withJobs - 90);
});
