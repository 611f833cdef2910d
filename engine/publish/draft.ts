import { isDeepStrictEqual } from 'node:util';
import { nowInSeconds } from '../jobs/clock.ts';
import type { JobDefinition as WireDefinition, WireJob } from '../protocol/jobs.ts';
import { parseDuration } from '../schedule/index.ts';
import type { JobDefinition } from '../workspace/definition.ts';
import { fillSlots, keyIdsOf, type Sent, type Slot, slotsOf, withoutSecrets } from './credentials.ts';
import { digestOf, fromWire, type Reading } from './from-wire.ts';
import type { Snapshot } from './history.ts';
import { mergeValues } from './merge.ts';
import { refusalOf, type Service } from './service.ts';
import { compact, toWire } from './to-wire.ts';
import type { PublishedVersion, Version } from './types.ts';

/** How one job on one service is read and written, by the lights of a local job.yml if there is one. */
export interface Context extends Reading {
  slots: Slot[];
}

export async function contextOf(
  { connection, client }: Service,
  project: string,
  like?: JobDefinition,
): Promise<Context> {
  // A publisher may have rights on jobs alone.
  const account = await client.accountOf(project).catch((error: unknown) => void refusalOf(error));
  const slots = await slotsOf(like, connection);
  return { connection, account, project, like, slots, keyIds: keyIdsOf(slots) };
}

const ONLY_IN_REPLIES = [
  'status',
  'state',
  'scheduleId',
  'createTime',
  'lastModifiedTime',
  'revision',
  'holds',
  'finished',
  'health',
  'waiting',
  'shards',
];

function settingsOf(job: WireDefinition): WireDefinition {
  return compact({ ...job, ...Object.fromEntries(ONLY_IN_REPLIES.map((name) => [name, undefined])) });
}

export function publishedVersion(job: WireJob, context: Context): PublishedVersion {
  const version = fromWire(job, context);
  // Without the local names, so that saving a key does not change it.
  const { settings, script } = fromWire(job, { ...context, like: undefined });
  return {
    ...version,
    revision: digestOf([settings, script, job.revision ?? version.settings]).slice(0, 16),
    modifiedTime: job.lastModifiedTime,
  };
}

export function snapshotOf(job: WireDefinition, context: Context): Snapshot {
  const { definition } = fromWire(job, context);
  return { job: withoutSecrets(settingsOf(job), definition), definition };
}

/** Changes only what differs in job.yml's terms, so every other member stays as the service spelt it. */
function carriedOnto(old: WireDefinition, wanted: WireDefinition, context: Context): WireDefinition {
  const { definition, script } = fromWire(old, context);
  const before = toWire(definition, script, context);
  const onto = settingsOf(old);
  // A daily or weekly schedule is read as cron, and must be cron before a change to it means anything.
  if (onto.type === 'ScheduledSQL' && before.type === onto.type && !isDeepStrictEqual(before.schedule, wanted.schedule))
    onto.schedule = { ...onto.schedule, hour: undefined, dayOfWeek: undefined, ...before.schedule };
  return structuredClone(mergeValues(before, wanted, onto));
}

/** On a whole interval, so that an hourly job runs on the hour. */
function firstScheduleTime(interval = '1s'): number {
  const seconds = parseDuration(interval) || 1;
  return Math.ceil(nowInSeconds() / seconds) * seconds;
}

interface Ground {
  /** The job on the service. */
  current?: WireJob;
  /** Supplies the members that job.yml does not have. */
  carried?: WireDefinition;
  sent: Sent;
}

/** What to send. It holds secrets. Throws a `SettingError`. */
export function draftOf(
  definition: JobDefinition,
  script: string,
  context: Context,
  { current, carried, sent }: Ground,
) {
  const wanted = toWire(definition, script, context);
  const job = carried?.type === wanted.type ? carriedOnto(carried, wanted, context) : wanted;
  if (job.type === 'ScheduledSQL' && !current && definition.range?.from === undefined)
    job.configuration.fromTime = firstScheduleTime(job.schedule.interval);
  // A service that cannot decrypt the job's secrets needs all of them again.
  const hasLostSecrets = current?.holds?.some(({ cause }) => cause === 'secrets');
  const filled = fillSlots(job, context.slots, {
    current,
    sent: hasLostSecrets ? {} : sent,
    connection: context.connection,
  });
  const body = compact(job);
  const isSame = current !== undefined && filled.sending.length === 0 && isDeepStrictEqual(body, settingsOf(current));
  return { ...filled, body, isSame, version: fromWire(body, context) };
}

export type Draft = ReturnType<typeof draftOf>;

/** The local files, spelt as a published version is. */
export function localVersion(definition: JobDefinition, script: string, context: Context): Version {
  return draftOf(definition, script, context, { sent: {} }).version;
}
