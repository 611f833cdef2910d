// A Scheduled SQL job's folder, offline. Only running a window loads DuckDB.

import { SqlCaseRunner } from '../jobs/sql/case-runner.ts';
import type { SqlSettings } from '../jobs/sql/plan.ts';
import { SqlPreview } from '../jobs/sql/preview.ts';
import type { SuiteReport } from '../preview/rule-tests/types.ts';
import { LOCAL } from '../workspace/connections.ts';
import type { SqlJob } from '../workspace/job.ts';
import { listTests, type RunOptions, runSuite } from '../workspace/test-files.ts';
import { sqlOf } from './to-wire.ts';

/** What `SqlPreview` takes: the job as Local would get it. Throws a `SettingError`. */
export function settingsOfSql({ definition, query }: Pick<SqlJob, 'definition' | 'query'>): SqlSettings {
  return sqlOf(definition, query, { connection: { name: LOCAL, kind: 'local' } });
}

/** As `runTests`, for a job whose settings have no error. It needs a process's main thread. */
export async function runSqlTests(
  job: SqlJob & { root: string | null },
  options: RunOptions = {},
): Promise<SuiteReport> {
  const names = options.names ?? (await listTests(job));
  if (!names.length) return { tests: [], coverage: [] };
  const settings = settingsOfSql(job);
  const preview = await SqlPreview.open();
  return runSuite(job, new SqlCaseRunner(preview, settings), names, options).finally(() => preview.close());
}
