import { createHash } from 'node:crypto';
import { defaultRoleArn } from '../access/arn.ts';
import type {
  EtlDefinition,
  WireAuth,
  JobDefinition as WireDefinition,
  SqlDefinition as WireSql,
} from '../protocol/jobs.ts';
import { isSetting } from '../protocol/jobs.ts';
import { calendarCron, DEFAULT_DELAY_SECONDS, formatDuration, parseDuration } from '../schedule/index.ts';
import type { JobDefinition, SqlDefinition, TransformationDefinition } from '../workspace/definition.ts';
import { printDefinition } from '../workspace/edit-definition.ts';
import { withLineFeeds } from '../workspace/resave.ts';
import { onCloud, PublishError } from './service.ts';
import { DEFAULT_RETRY, formatTime } from './settings.ts';
import { type Auth, compact, ownEndpoint, type Site } from './to-wire.ts';
import type { Version } from './types.ts';

export interface Reading extends Site {
  project: string;
  /** The local job.yml. A service has no names for secrets and keys, so they are taken from here. */
  like?: JobDefinition;
  /** The id of each key pair that `like` names and this computer has. */
  keyIds?: ReadonlyMap<string, string>;
}

export const digestOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** A name for a key pair that only the service has. */
export const nameForKey = (id: string): string => `key-${digestOf(id).slice(0, 8)}`;

// Some clients send empty text and zeros for what is not set.
const unless = <T>(value: T, usual: T): T | undefined => (value && value !== usual ? value : undefined);
const ifAny = <T extends object>(members: T): T | undefined =>
  Object.values(members).some((value) => value !== undefined) ? members : undefined;

function roleOf(arn: string | undefined, { account }: Reading): { role: string } | undefined {
  return arn && arn.toLowerCase() !== (account && defaultRoleArn(account)) ? { role: arn } : undefined;
}

function authOf({ roleArn, accessKeyId }: WireAuth, like: Auth, reading: Reading): Auth {
  if (!accessKeyId) return roleOf(roleArn, reading);
  const isSame = like && 'key' in like && (reading.keyIds?.get(like.key) ?? accessKeyId) === accessKeyId;
  return isSame ? like : { key: nameForKey(accessKeyId) };
}

const aboutOf = ({ name, displayName, description }: WireDefinition) => ({
  name,
  displayName: unless(displayName, name),
  description: description || undefined,
});

const rangeOf = (from: number | undefined, to: number | undefined) =>
  ifAny({ from: from ? formatTime(from) : undefined, to: to ? formatTime(to) : undefined });

/** The cloud does not say which parameters are secret, so all are that job.yml does not already have as text. */
function parametersOf({ name, configuration }: EtlDefinition, like: TransformationDefinition | undefined, site: Site) {
  const known = new Map(Object.entries(like?.parameters ?? {}));
  const entries = Object.entries(configuration.parameters ?? {}).map(([key, value]) => {
    const own = known.get(key);
    if (typeof own === 'object') return [key, own] as const;
    const isOpen = onCloud(site) ? own !== undefined : configuration.openParameters?.includes(key);
    const isPlain = isOpen || isSetting(key);
    return [
      key,
      isPlain ? (typeof value === 'string' ? value : JSON.stringify(value)) : { secret: `${name}-${key}` },
    ] as const;
  });
  return ifAny(Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
}

function transformationOf(job: EtlDefinition, reading: Reading): TransformationDefinition {
  const { configuration } = job;
  if (configuration.lang?.toUpperCase() === 'SPL')
    throw new PublishError(`"${job.name}" is written in SPL, which Sluice does not read.`);
  const like = reading.like?.kind === 'transformation' ? reading.like : undefined;
  return {
    kind: 'transformation',
    ...aboutOf(job),
    source: {
      project: reading.project,
      logstore: configuration.logstore,
      auth: authOf(configuration, like?.source.auth, reading),
    },
    targets: configuration.sinks.map((sink) => ({
      name: sink.name,
      endpoint: unless(sink.endpoint, ownEndpoint(reading)),
      project: sink.project,
      logstore: sink.logstore,
      auth: authOf(sink, like?.targets.find(({ name }) => name === sink.name)?.auth, reading),
    })),
    range: rangeOf(configuration.fromTime, configuration.toTime),
    parameters: parametersOf(job, like, reading),
  };
}

function scheduleOf({ schedule }: WireSql, reading: Reading): SqlDefinition['schedule'] {
  const { type, interval = '', cronExpression, hour, dayOfWeek, timeZone, runImmediately } = schedule;
  // The cloud does not wait unless it is told to.
  const delay = schedule.delay ?? (onCloud(reading) ? 0 : DEFAULT_DELAY_SECONDS);
  const seconds = parseDuration(interval);
  return {
    ...(type === 'FixedRate'
      ? { every: seconds ? formatDuration(seconds) : interval }
      : { cron: type === 'Cron' ? cronExpression : calendarCron(type, hour ?? 0, dayOfWeek ?? 0) }),
    zone: timeZone || undefined,
    delay: delay === DEFAULT_DELAY_SECONDS ? undefined : formatDuration(delay),
    immediately: runImmediately ? 'true' : undefined,
  };
}

function writeOf({ name, configuration: { dataFormat, parameters } }: WireSql): SqlDefinition['write'] {
  const json = (key: string) => {
    const value = parameters?.[key];
    try {
      return ifAny(typeof value === 'string' ? JSON.parse(value || '[]') : (value ?? []));
    } catch {
      throw new PublishError(`The parameter ${key} of "${name}" is not JSON.`);
    }
  };
  if (!dataFormat || dataFormat === 'log2log') return undefined;
  return {
    mode: dataFormat,
    timeKey: parameters?.timeKey || undefined,
    metricKeys: json('metricKeys'),
    labelKeys: json('labelKeys'),
    metricName: parameters?.metricName || undefined,
    hashLabels: json('hashLabels'),
    addLabels: json('addLabels'),
  };
}

function sqlOf(job: WireSql, reading: Reading): SqlDefinition {
  const { configuration: settings } = job;
  const { project } = reading;
  const like = reading.like?.kind === 'scheduled-sql' ? reading.like : undefined;
  const times = settings.maxRetries ?? DEFAULT_RETRY.times;
  const seconds = unless(settings.maxRunTimeInSeconds, DEFAULT_RETRY.seconds);
  // A job.yml without a start leaves it to the service.
  const isStartOpen = like && like.range?.from === undefined;
  return {
    kind: 'scheduled-sql',
    ...aboutOf(job),
    source: { project, logstore: settings.sourceLogstore, auth: roleOf(settings.roleArn, reading) },
    destination: {
      endpoint: unless(settings.destEndpoint, ownEndpoint(reading)),
      project: settings.destProject,
      logstore: settings.destLogstore,
      auth: authOf(
        { roleArn: settings.destRoleArn, accessKeyId: settings.destAccessKeyId },
        like?.destination.auth,
        reading,
      ),
    },
    schedule: scheduleOf(job, reading),
    window: { from: settings.fromTimeExpr, to: settings.toTimeExpr },
    range: rangeOf(isStartOpen ? undefined : settings.fromTime, settings.toTime),
    retry: ifAny({
      times: times === DEFAULT_RETRY.times ? undefined : String(times),
      timeout: seconds ? `${seconds}s` : undefined,
    }),
    write: writeOf(job),
    resourcePool: settings.resourcePool === 'enhanced' ? 'enhanced' : undefined,
  };
}

/** Each setting has one spelling here, and a default is left out, so equal jobs give equal versions. No secret is kept. */
export function fromWire(job: WireDefinition, reading: Reading): Version {
  const definition = compact(job.type === 'ETL' ? transformationOf(job, reading) : sqlOf(job, reading));
  return { definition, settings: printDefinition(definition), script: withLineFeeds(job.configuration.script ?? '') };
}

export const sameVersion = (one: Version, other: Version): boolean =>
  one.settings === other.settings && one.script === other.script;
