import type { JobDefinition } from '../workspace/definition.ts';
import { contextOf, draftOf, publishedVersion } from './draft.ts';
import { fromWire, sameVersion } from './from-wire.ts';
import { folderKey, historyOf } from './history.ts';
import { fetchLag } from './job-metrics.ts';
import { refOf, refusalOf, type Service } from './service.ts';
import { SettingError } from './settings.ts';
import { summaryOf } from './summary.ts';
import type { JobSummary, PublishedVersion } from './types.ts';

export interface Standing extends JobSummary {
  /** As in `TransformationStatus`. */
  lag: number | undefined;
  published: PublishedVersion;
  /** Whether job.yml says something else. */
  settingsDiffer: boolean;
  /** Someone has published since the folder's last pull or publish. */
  isAhead: boolean;
}

/** How a job's folder stands to the service. Undefined if it is not published. It runs no query, so it can be asked often. */
export async function standingOf(
  service: Service,
  { folder, definition }: { folder: string; definition: JobDefinition },
): Promise<Standing | undefined> {
  const ref = refOf(definition);
  const job = await service.client.jobs.find(ref);
  if (!job) return undefined;
  const [context, { bases }, lag] = await Promise.all([
    contextOf(service, ref.project, definition),
    historyOf(service.connection, ref).read(),
    job.type === 'ETL'
      ? fetchLag(service, ref.project, job).catch((error: unknown) => void refusalOf(error))
      : undefined,
  ]);
  const published = publishedVersion(job, context);
  const base = bases[await folderKey(folder)];
  function settingsDiffer(): boolean {
    try {
      const ground = { current: job, carried: job, sent: {} };
      return draftOf(definition, published.script, context, ground).version.settings !== published.settings;
    } catch (error) {
      if (error instanceof SettingError) return true;
      throw error;
    }
  }
  return {
    ...summaryOf(ref.project, job),
    lag,
    published,
    settingsDiffer: settingsDiffer(),
    isAhead: base !== undefined && !sameVersion(fromWire(base.job, context), published),
  };
}
