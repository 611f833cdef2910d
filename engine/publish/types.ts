// All is plain data that holds no secret, fit for the renderer. Every time is in whole seconds since 1970.

import type { WireExpiredEvents } from '../protocol/expired-events.ts';
import type { HoldCause } from '../protocol/jobs.ts';
import type { LateReason, WireSqlHealth, WireWait } from '../protocol/scheduled-sql.ts';
import type { JobRef, LogstoreRef, TimeRange } from '../remote/types.ts';
import type { Run } from '../schedule/index.ts';
import type { Connection } from '../workspace/connections.ts';
import type { JobDefinition } from '../workspace/definition.ts';
import type { Backfill } from './backfill.ts';
import type { MergeConflict } from './merge-versions.ts';

export type { JobRef };
export type JobKind = JobDefinition['kind'];

/** A job as a service has it, or would have it. Two versions are spelt alike, so they can be diffed. */
export interface Version {
  /** Without fixtures. */
  definition: JobDefinition;
  /** `definition` as YAML. */
  settings: string;
  /** The rules or the query, with line feeds. */
  script: string;
}

export interface PublishedVersion extends Version {
  /** Changes with the settings and the script. */
  revision: string;
  modifiedTime: number;
}

export interface Finding {
  /** An error blocks publishing. */
  severity: 'error' | 'warning' | 'hint';
  about: 'script' | 'tests' | 'names' | 'settings' | 'logstores' | 'secrets' | 'hosts';
  message: string;
  /** In the script, from 1. */
  line?: number;
  /** The setting's path in job.yml, such as `window.from`. */
  at?: string;
  /** What would mend it. `endpoint` is what the secret or key must be saved for. */
  fix?:
    | { kind: 'create-logstore' }
    | { kind: 'secret' | 'key'; name: string; endpoint: string }
    | { kind: 'allow-host'; host: string };
}

/** A logstore that the job reads or writes. */
export interface PlaceCheck extends LogstoreRef {
  use: 'source' | 'target';
  /** The target's name; `source` or `destination` where it has none. */
  name: string;
  /** If it is on another service. */
  endpoint?: string;
  /** `default role`, a role's ARN, or `key pair NAME`. */
  identity: string;
  /** `unknown`: it is on another service, or in another account. */
  state: 'exists' | 'missing' | 'unknown';
}

/** The least that one role or key pair must be allowed. */
export interface Grant {
  /** As in `PlaceCheck`. */
  identity: string;
  /** As JSON. */
  policy: string;
  /** For a custom role: its trust policy, as JSON. */
  trust?: string;
}

/** Where a transformation's reading, or a schedule, will start. */
export interface Start {
  from: 'oldest' | 'time' | 'checkpoint';
  time?: number;
  until?: number;
  /** All that in a sentence, with whether the job stays stopped or reads events again. */
  text: string;
}

export interface Plan {
  service: Connection;
  job: JobRef;
  kind: JobKind;
  action: 'create' | 'update' | 'none';
  /** Absent if the service has no such job. */
  published?: PublishedVersion;
  /** Absent if a setting cannot be read. */
  next?: Version;
  /** Publishing would overwrite someone's work. `base` is what was last pulled or published here. */
  conflict?: { reason: 'changed' | 'never-pulled'; base?: Version };
  /** The names of the secrets and key pairs whose values will be sent. */
  secrets: string[];
  start?: Start;
  /** Scheduled SQL: the first runs to come. */
  runs: Run[];
  backfill?: Backfill;
  places: PlaceCheck[];
  /** The rules also write to logstores that each event chooses, which cannot be checked. */
  hasChosenPlaces: boolean;
  grants: Grant[];
  tests: { passed: number; failed: number };
  /** Errors first. */
  findings: Finding[];
}

export interface PublishResult {
  /** `published` only once the service has confirmed it. With `blocked` or `conflict`, the job was not touched. */
  outcome: 'published' | 'unchanged' | 'blocked' | 'conflict';
  plan: Plan;
  /** The logstores made on the way. */
  created: LogstoreRef[];
}

export interface PullResult {
  /** `merged`: local edits were kept beside the service's. With `conflict`, nothing was written. */
  outcome: 'pulled' | 'merged' | 'unchanged' | 'conflict';
  published: PublishedVersion;
  /** The files that were written, or would be, or that conflict. */
  files: { name: string; before: string; after: string }[];
  /** The outcome is `conflict` if one is unresolved. */
  conflicts: MergeConflict[];
  /** Where edited local files were copied to before they were changed. */
  backup?: string;
  notes: string[];
}

/**
 * The last three are of an enabled Scheduled SQL job: it is `waiting` for a job that feeds it, `failing` if instances
 * have failed, and `incomplete` if windows lack late events.
 */
export type JobState =
  | 'starting'
  | 'running'
  | 'held'
  | 'stopping'
  | 'stopped'
  | 'finished'
  | 'failed'
  | 'waiting'
  | 'failing'
  | 'incomplete';

export interface JobSummary extends JobRef {
  kind: JobKind;
  description: string;
  /** The logstore that it reads. */
  source: string;
  state: JobState;
  /** Why it is held. It tries again by itself. Only a Sluice service tells. `missing` is a destination that it lacks. */
  holds: { cause: HoldCause; message: string; since: number; shards: number[]; missing?: LogstoreRef }[];
  /** These two are of Scheduled SQL. For the cloud, only a `SqlStatus` has `health`. */
  health?: WireSqlHealth;
  waiting?: WireWait;
  /** The events that expired before it read them. Only a Sluice service tells. */
  expired?: WireExpiredEvents;
  modifiedTime: number;
}

export interface ShardStatus {
  shard: number;
  /** The share, from 0 to 1, of the shard's log groups in the job's range that are done. */
  progress: number;
  /** Seconds since the oldest event that waits was received; 0 if none waits. */
  lag: number;
  /** Where the service says. */
  node?: string;
}

export interface Counts {
  read: number;
  /** It can pass `read`, as rules may split and copy events. */
  delivered: number;
  dropped: number;
  failed: number;
}

export interface TargetRate extends LogstoreRef {
  name: string;
  delivered: number;
  /** Over the period, or over the job's life if that is shorter. */
  perSecond: number;
}

export interface FailureGroup {
  level: 'error' | 'warning';
  /** Of the rules at that time. Only a Sluice service tells. */
  line?: number;
  reason: string;
  count: number;
  lastTime: number;
  /** One of the events, as the service logged it. It may be cut. */
  example: string;
}

/** What a transformation did in a period. */
export interface Activity {
  period: TimeRange;
  /** The seconds in each of `series`. */
  step: number;
  /** Oldest first, with no gaps. */
  series: (Counts & { time: number })[];
  totals: Counts;
  /** delivered / read. Absent if nothing was read. */
  deliveryRate?: number;
  /** Only a Sluice service tells. */
  targets: TargetRate[];
  /** The commonest first, up to 100. */
  failures: FailureGroup[];
}

export interface FailedCount {
  count: number;
  /** The service stopped counting. */
  more: boolean;
  replaying: boolean;
}

export interface TransformationStatus extends JobSummary {
  kind: 'transformation';
  shards: ShardStatus[];
  /** The greatest of the shards'. Absent if they could not be read. */
  lag?: number;
  activity?: Activity;
  /** The failed events that wait for a replay. Only a Sluice service keeps them. */
  failed?: FailedCount;
  /** Why a part is absent, such as for lack of permission. */
  gaps: string[];
}

/** One run of a Scheduled SQL job. */
export interface Instance {
  id: string;
  scheduleTime: number;
  state: 'running' | 'retrying' | 'succeeded' | 'failed';
  /** By log time. */
  window?: TimeRange;
  /** All but `error` only a Sluice service tells. */
  rowsRead?: number;
  rowsWritten?: number;
  attempts?: number;
  /** How often late events made it run again. */
  reruns?: number | undefined;
  /** Its rows in the destination are out of date. `message` says why they were not replaced. */
  late?: { events: number; reason: LateReason; message: string };
  /** Its failure no longer counts in the job's health. */
  dismissed?: boolean | undefined;
  error?: string;
}

export interface SqlStatus extends JobSummary {
  kind: 'scheduled-sql';
  /** Newest first, up to 100. */
  instances: Instance[];
  /** How many there are in the period. */
  instanceCount: number;
  /** Those that are `late`, whatever the period and the filter. Newest first, up to 100. */
  lateInstances: Instance[];
  /** The next to come by the clock; none while it is stopped. */
  runs: Run[];
  gaps: string[];
}

export type JobStatus = TransformationStatus | SqlStatus;

/** As it was read from the source. */
export interface FailedEvent {
  fields: Record<string, string>;
  reason: string;
  line?: number;
  failTime: number;
}
