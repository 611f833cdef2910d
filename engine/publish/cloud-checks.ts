// What Alibaba Cloud refuses and a Sluice service accepts.

import type { Analysis } from '../language/analyse.ts';
import type { JobDefinition as WireDefinition } from '../protocol/jobs.ts';
import { settingFinding } from './checks.ts';
import { formatTime } from './settings.ts';
import type { Finding } from './types.ts';

/** The vendor's Go and Python SDKs require a later `fromTime` of Scheduled SQL: 2016-01-01T00:00:00+08:00. */
const SQL_FROM_TIME_LIMIT = 1_451_577_600;

const SLUICE_ONLY_PARAMETERS: Readonly<Record<string, readonly string[]>> = {
  res_oss_file: ['region', 'security_token'],
  res_log_logstore_pull: ['security_token'],
};

/** By path in job.yml, the values for whose change the vendor's Terraform provider replaces the job. */
function getImmutableSettings(job: WireDefinition): Record<string, string | number> {
  const range = { 'range.from': job.configuration.fromTime || 0, 'range.to': job.configuration.toTime || 0 };
  if (job.type === 'ETL') return { 'source.logstore': job.configuration.logstore, ...range };
  const { sourceLogstore, dataFormat } = job.configuration;
  return { 'source.logstore': sourceLogstore, ...range, 'write.mode': dataFormat || 'log2log' };
}

function formatSetting(value: string | number | undefined): string {
  return typeof value === 'string' ? value : value ? formatTime(value) : 'none';
}

/** `next` is what would be sent, and `current` the job that it would update. */
export function checkCloudSettings(next: WireDefinition, current: WireDefinition | undefined): Finding[] {
  if (!current) {
    if (next.type !== 'ScheduledSQL' || (next.configuration.fromTime ?? 0) > SQL_FROM_TIME_LIMIT) return [];
    return [
      settingFinding(
        'range.from',
        `On Alibaba Cloud, Scheduled SQL must start after ${formatTime(SQL_FROM_TIME_LIMIT)}.`,
      ),
    ];
  }
  const published = getImmutableSettings(current);
  return Object.entries(getImmutableSettings(next))
    .filter(([keyPath, value]) => value !== published[keyPath])
    .map(([keyPath, value]) =>
      settingFinding(
        keyPath,
        `On Alibaba Cloud, this cannot be changed from ${formatSetting(published[keyPath])} to ${formatSetting(value)} once the job exists. Publish the job under a new name, or delete it and publish it again.`,
      ),
    );
}

export function checkCloudParameters({ script }: Analysis): Finding[] {
  return script.calls.flatMap(({ definition: { name }, args, site }) =>
    (SLUICE_ONLY_PARAMETERS[name] ?? [])
      .filter((parameter) => args.get(parameter)?.some(({ converted }) => converted?.value !== null))
      .map(
        (parameter): Finding => ({
          severity: 'error',
          about: 'script',
          message: `On Alibaba Cloud, ${name} has no parameter ${parameter}. Remove it.`,
          line: script.sites[site]?.line,
        }),
      ),
  );
}
