// Jobs on the wire. Times are in seconds since 1970, unless a name or comment says otherwise.
// What is marked as Sluice's own is absent on the cloud, which must not be sent it.

import type { WireExpiredEvents } from './expired-events.ts';
import type { LateReason, WireSqlHealth, WireWait } from './scheduled-sql.ts';

export const MOST_TARGETS = 20;
/** Of each kind, stopped ones too. */
export const MOST_JOBS_IN_PROJECT = 100;
export const JOB_NAME = /^[a-z0-9][a-z0-9_-]{0,62}[a-z0-9]$/;

/** With `{"drop_when_not_exists":"true"}` under this parameter, events for a missing project or logstore are dropped. */
export const FAILURE_STRATEGY = 'config.sls_output.failure_strategy';

/** The engine's own parameters, which hold no secret. */
export const isSetting = (parameter: string) => /^config\.(sls_output|vpc)\./.test(parameter);

/** Sluice's own: stands in replies for a parameter's value. Sent back, it keeps the value that is stored. */
export const HIDDEN_VALUE = '******';

/** Sluice's own, a query parameter of an update or deletion: it fails as `JobChanged` unless the job has this `revision`. */
export const IF_REVISION = 'ifRevision';

export type JobType = 'ETL' | 'ScheduledSQL';

/**
 * A role, or a key pair, or neither for the default role. Sluice's replies have no `accessKeySecret`; an update without
 * one keeps the stored secret of the same `accessKeyId` and endpoint.
 */
export interface WireAuth {
  roleArn?: string;
  accessKeyId?: string;
  accessKeySecret?: string;
}

export interface WireSink extends WireAuth {
  name: string;
  project: string;
  logstore: string;
  /** Absent or empty: the job's own service. */
  endpoint?: string;
  /** `AliyunLOG`, under /jobs only. */
  type?: string;
  /** SPL only. */
  datasets?: string[];
}

export interface WireEtlConfiguration extends WireAuth {
  /** An empty one copies. */
  script: string;
  /** The source, in the job's project. */
  logstore: string;
  /** Receive times. 0 or absent: from the oldest event, and with no end. `toTime` is left out. */
  fromTime?: number;
  toTime?: number;
  /** An update that has no `parameters` at all keeps the stored ones. */
  parameters?: Record<string, string>;
  /** Sluice's own: the parameters that are no secret. Replies hide the values of all others, but for `config.*`. */
  openParameters?: string[];
  /** 2, under /jobs only. */
  version?: number;
  /** `SPL`, which Sluice does not run, or absent. */
  lang?: string;
  /** The first is the default. */
  sinks: WireSink[];
}

export interface WireSqlConfiguration {
  script: string;
  /** `searchQuery` or `standard`. */
  sqlType?: string;
  sourceLogstore: string;
  roleArn?: string;
  destEndpoint?: string;
  destProject: string;
  destLogstore: string;
  destRoleArn?: string;
  /** Sluice's own, since another service knows none of this one's roles. The secret is kept and hidden as in `WireAuth`. */
  destAccessKeyId?: string;
  destAccessKeySecret?: string;
  /** Such as `@m-1m` and `@m`. */
  fromTimeExpr: string;
  toTimeExpr: string;
  /** The range of schedule times. A `toTime` of 0 is endless. */
  fromTime?: number;
  toTime?: number;
  maxRetries?: number;
  maxRunTimeInSeconds?: number;
  /** `default` or `enhanced`. */
  resourcePool?: string;
  dataFormat?: 'log2log' | 'log2metric' | 'metric2metric';
  /** `timeKey`, `metricName`; and, as JSON in a string, `metricKeys`, `labelKeys`, `hashLabels`, `addLabels`. */
  parameters?: Record<string, string>;
}

export interface WireSchedule {
  type: 'FixedRate' | 'Cron' | 'Hourly' | 'Daily' | 'Weekly';
  /** Such as `60s`, `5m`, `1h`. */
  interval?: string;
  cronExpression?: string;
  /** Such as `+0800`. */
  timeZone?: string;
  hour?: number;
  dayOfWeek?: number;
  /** In seconds. If it is absent, Sluice waits 30. */
  delay?: number;
  runImmediately?: boolean;
}

interface Named {
  name: string;
  displayName?: string;
  description?: string;
}

/** As it is sent to /jobs. /etls takes it without `type` and `schedule`. */
export interface EtlDefinition extends Named {
  type: 'ETL';
  configuration: WireEtlConfiguration;
  schedule?: { type: 'Resident' };
}

/** As it is sent to /jobs. /scheduledsqls takes it without `type`. */
export interface SqlDefinition extends Named {
  type: 'ScheduledSQL';
  configuration: WireSqlConfiguration;
  schedule: WireSchedule;
}

export type JobDefinition = EtlDefinition | SqlDefinition;

/** A job that is held is `RUNNING`. Sluice never gives `FAILED`. */
export type EtlStatus = 'STARTING' | 'RUNNING' | 'STOPPING' | 'STOPPED' | 'SUCCEEDED' | 'FAILED';

/** The cloud's case varies. */
export type SqlStatus = 'ENABLED' | 'DISABLED';

/**
 * The parameter `action` of a PUT on a job. RESTART carries the whole job, and resumes from the checkpoints.
 * RERUN is Sluice's own, and starts a transformation over; on the cloud, stop it, delete its consumer group and start it.
 */
export type JobAction = 'START' | 'STOP' | 'ENABLE' | 'DISABLE' | 'RESTART' | 'RERUN';

export type HoldCause =
  /** The rules do not compile. */
  | 'rules'
  /** What a `res_*` function reads cannot be had. */
  | 'resource'
  /** A project or logstore does not exist. */
  | 'missing'
  /** A role, key or host is not allowed. */
  | 'refused'
  /** The job's secrets cannot be decrypted. A stopped job has this hold too. An update must send every secret. */
  | 'secrets'
  /** Another service does not answer, or a store is busy or full. */
  | 'unavailable';

/** Sluice's own: why a job does not get on. It tries again by itself, and loses nothing meanwhile. */
export interface WireHold {
  /** Absent if it is about no one shard. */
  shard?: number;
  node: string;
  cause: HoldCause;
  message: string;
  since: number;
  /** The logstore on the job's own service that it would write to, if that does not exist. */
  missing?: { project: string; logstore: string };
}

/** Sluice's own. */
export interface WireShardProgress {
  shard: number;
  /** Absent while no node runs it. */
  node?: string;
  /** Whether it has reached the end of the job's range. */
  finished: boolean;
  /** How long ago the oldest event that waits was received, in seconds; 0 if none waits. */
  lag: number;
}

interface Replied {
  /** 32 hex digits. On Sluice, a transformation gets a new one each time it starts over. */
  scheduleId: string;
  createTime: number;
  lastModifiedTime: number;
  /** Sluice's own: changes with each update, and not with a start or stop. */
  revision?: string;
  /** Sluice's own. */
  holds?: WireHold[];
  expired?: WireExpiredEvents | undefined;
}

export interface WireEtlJob extends EtlDefinition, Replied {
  status: EtlStatus;
  /** Sluice's own. */
  shards?: WireShardProgress[];
}

export interface WireSqlJob extends SqlDefinition, Replied {
  status: SqlStatus;
  /** For the Java SDK. */
  state?: 'Enabled' | 'Disabled';
  /** Sluice's own: it is enabled, every window of its range has run, and none waits for a retry. */
  finished?: boolean;
  /** Sluice's own. */
  health?: WireSqlHealth;
  /** Sluice's own. */
  waiting?: WireWait;
}

export type WireJob = WireEtlJob | WireSqlJob;

/** One run of a Scheduled SQL job. */
export interface WireInstance {
  instanceId: string;
  jobName: string;
  displayName: string;
  description: string;
  jobScheduleId: string;
  createTimeInMillis: number;
  beginTimeInMillis: number;
  updateTimeInMillis: number;
  scheduleTimeInMillis: number;
  /** `STARTING` is waiting for a retry. */
  state: 'RUNNING' | 'STARTING' | 'SUCCEEDED' | 'FAILED';
  errorCode: string;
  errorMessage: string;
  /** On Sluice, an `InstanceSummary` as JSON. The cloud's layout is not documented. */
  summary: string;
  result?: string;
}

export interface InstanceSummary {
  /** The window, by log time; `to` is left out. */
  from: number;
  to: number;
  processedRows: number;
  resultRows: number;
  writtenRows: number;
  attempts: number;
  /** How often late events made it run again. */
  reruns?: number;
  /** These two are present while its rows in the destination are out of date. */
  lateEvents?: number;
  lateReason?: LateReason;
  /** Its failure no longer counts in the job's `health`. */
  dismissed?: boolean;
}

/** A transformation reads its source under this name. */
export function consumerGroupOf(scheduleId: string): string {
  return `etl-${scheduleId}`;
}

export interface WireConsumerGroup {
  name: string;
  /** In seconds. */
  timeout: number;
  order: boolean;
}

export interface WireCheckpoint {
  shard: number;
  /** A cursor, or empty if none was saved yet. */
  checkpoint: string;
  /** In microseconds. */
  updateTime: number;
  /** On Sluice, the node that runs the shard, or empty. */
  consumer: string;
}

/** Sluice's own: an event that the rules failed on, as it was read. */
export interface WireFailedEvent {
  /** With `__time__`, `__topic__`, `__source__` and `__tag__:*`, as rules see them. */
  fields: Record<string, string>;
  reason: string;
  /** Of the rules at that time, from 1. */
  line?: number;
  failTime: number;
}

/**
 * Sluice's own: the reply to `GET /jobs/{name}/failedevents?cursor&size`, oldest first. On that path,
 * `PUT ?action=REPLAY` sends all that wait through the job's present rules, once each, and `DELETE` discards them.
 */
export interface WireFailedEvents {
  results: WireFailedEvent[];
  /** The `cursor` of the next page, if there is one. */
  next?: string;
  /** How many wait from the cursor on, counted up to `MOST_FAILED_COUNTED`. */
  total: number;
  replaying: boolean;
}

export const MOST_FAILED_COUNTED = 10_000;

/** In the job's project. Only jobs write to it. */
export const DIAGNOSTICS_LOGSTORE = 'internal-etl-log';
export const DIAGNOSTICS_TOPIC = '__etl-log-status__';

/** On every diagnostic. In a query they have `__tag__:` in front. */
export const DIAGNOSTIC_TAGS = {
  scheduleId: '__schedule_id__',
  scheduleType: '__schedule_type__',
  jobName: '__job_name__',
} as const;

/** The values of `event_id`. */
export const DIAGNOSTIC_EVENTS = {
  /** Has the four `progress.*` counts, and on Sluice `copies` and `lag`. */
  progress: 'shard_worker:metrics:checkpoint',
  /** Sluice's own. Has `target`, `targetProject`, `targetLogstore` and `targetDelivered`. */
  target: 'shard_worker:metrics:target',
  /** Has `level`, `reason` and `message`, and on Sluice `count` and `line`. The cloud's have other ids: find them by `level`. */
  problem: 'shard_worker:transform:problem',
  /** Sluice's own: a hold began. Has `level` and `reason`. */
  hold: 'shard_worker:hold',
} as const;

/** Counts are increments: sum them. On Sluice, a replay withdraws earlier failures with negative ones. */
export const DIAGNOSTIC_FIELDS = {
  event: 'event_id',
  /** JSON, with `project`, `logstore` and `shard_id`. */
  context: 'etl_context',
  accept: 'progress.accept',
  dropped: 'progress.dropped',
  delivered: 'progress.delivered',
  failed: 'progress.failed',
  /** `WARNING` or `ERROR`, and on Sluice `INFO` for counts. */
  level: 'logging.levelname',
  reason: 'reason',
  /** The event, as JSON. On Sluice, the first of the `count` events, cut if it is long. */
  message: 'message',

  // Sluice's own.
  /** The source's shard, or `replay`. */
  shard: 'shard',
  /** accept + copies = delivered + dropped + failed */
  copies: 'progress.copies',
  /** Seconds from receiving the last of these events to delivering it. No increment. */
  lag: 'progress.lag',
  target: 'target.name',
  targetProject: 'target.project',
  targetLogstore: 'target.logstore',
  targetDelivered: 'target.delivered',
  /** Of the rules, from 1. */
  line: 'line',
  /** How many events had this level, line and reason. On the cloud each record stands for one. */
  count: 'count',
} as const;
