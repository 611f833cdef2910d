import { expect, it } from 'vitest';
import { findAffectedJobs } from './affected-jobs.ts';

function createEtlJob(name: string, source: string, target: string, script = '') {
  const [project, logstore] = target.split('/');
  return { name, type: 'ETL', configuration: { logstore: source, script, sinks: [{ project, logstore }] } };
}

const JOBS_BY_PROJECT = {
  web: [
    createEtlJob('parse', 'raw', 'web/clean'),
    createEtlJob('route', 'other', 'web/rest', 'e_output(logstore="raw")'),
  ],
  audit: [
    createEtlJob('same-names', 'raw', 'audit/clean'),
    {
      name: 'totals',
      type: 'ScheduledSQL',
      configuration: { sourceLogstore: 'a', script: '', destProject: 'web', destLogstore: 'raw' },
    },
  ],
};

const client = {
  listProjects: async () => ['web', 'audit', 'private'].map((name) => ({ name })),
  jobs: { list: async (project) => JOBS_BY_PROJECT[project] ?? Promise.reject(new Error('Unauthorized')) },
};

it.each([
  [{ project: 'web' }, ['audit/totals target', 'web/parse deleted', 'web/route deleted']],
  [{ project: 'web', logstore: 'raw' }, ['audit/totals target', 'web/parse source', 'web/route script']],
  [{ project: 'web', logstore: 'clean' }, ['web/parse target']],
  [{ project: 'web', logstore: 'unused' }, []],
])('finds the jobs in every project that depend on %j', async (deletion, expected) => {
  const { jobs, uncheckedProjects } = await findAffectedJobs(client, deletion);
  expect(jobs.map(({ project, name, reason }) => `${project}/${name} ${reason}`)).toEqual(expected);
  expect(uncheckedProjects).toEqual(['private']);
});
