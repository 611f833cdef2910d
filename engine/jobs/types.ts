import type { ZodType } from 'zod';
import type { AccessControl } from '../access/control.ts';
import type { WireExpiredEvents } from '../protocol/expired-events.ts';
import type { JobDefinition, WireAuth, WireHold, WireJob } from '../protocol/jobs.ts';
import type { Ledger } from '../runtime/ledger.ts';
import type { Store } from '../store/types.ts';
import type { Keyring } from './keyring.ts';

/** Stored as `job-record.ts` describes. It holds secrets: a reply is made by its kind's `describe`. */
export interface Job<Definition extends JobDefinition = JobDefinition> {
  project: string;
  definition: Definition;
  /** 32 hex digits, for life. A later job of the same name has another. */
  id: string;
  /** New whenever the job starts over. */
  scheduleId: string;
  /** New with each change of the definition. */
  revision: string;
  enabled: boolean;
  createTime: number;
  lastModifiedTime: number;
}

/** What jobs need of the service that runs them. */
export interface Services {
  readonly store: Store;
  readonly access: AccessControl;
  /** Whether a host and port, as in a URL, is this service's. */
  isOwnHost(host: string): boolean;
  /** The heap of each transformation's process, in MiB. */
  readonly scriptMemory: number;
  /** Encrypts the secrets in job records. */
  readonly keyring: Keyring;
  /** For the operator's log. */
  warn(job: { project: string; definition: { name: string } }, message: string): void;
  /** Told of each job when the node starts, and when the job changes. A deleted one is not enabled. */
  noteEnabled?(id: string, isEnabled: boolean): Promise<void>;
  /** Since this node started. */
  readonly totals: {
    /** A replay adds nothing to `read` and `failed`. */
    events: Ledger;
    /** Failed events whose replay succeeded. */
    recoveredEventCount: number;
    /** Events that expired before a job read them. */
    expiredEventCount: number;
    processDeaths: number;
    holds: number;
  };
}

/** One kind of job. The registry, the supervisor and the routes know a kind by this alone. */
export interface JobKind<Definition extends JobDefinition = JobDefinition> {
  /** Reads what a client sent, to which `name` and `type` have been added. */
  readonly schema: ZodType<Definition>;
  /** The logstore that it reads, in its own project. */
  sourceOf(definition: Definition): string;
  /** Of its source and of each destination. The caller must be allowed to pass them all. */
  authsOf(definition: Definition): WireAuth[];
  /** Gives what to store, with what an update keeps of the old one. Throws an `ApiError` to refuse it. */
  complete?(sent: Definition, old: Definition | undefined): Definition;
  /** Whether an update gives the job a new `scheduleId`. */
  startsOver?(old: Definition, updated: Definition): boolean;
  /**
   * Called on every node while the job is enabled; take this node's part through `store.work`. When the job is updated,
   * stopped or deleted, `signal` fires, and the next run waits until this one has ended. A rejection holds the job, and
   * the run is made again. Call `started` once it has begun well, which ends such a hold.
   */
  run(job: Job<Definition>, services: Services, signal: AbortSignal, started: () => Promise<void>): Promise<void>;
  /** The reply, without secrets. What is costly to find is left out of a `list`. */
  describe(job: Job<Definition>, services: Services, common: Described, view: 'one' | 'list'): Promise<WireJob>;
  /**
   * Called on every node once a job has been deleted or has started over, and that node's run has ended. The records
   * under `stateKey` of a deleted job are removed after it.
   */
  retire?(old: Job<Definition>, services: Services, deleted: boolean): Promise<void>;
}

/** What replies have for a job of any kind. */
export interface Described extends Pick<Job, 'scheduleId' | 'revision' | 'createTime' | 'lastModifiedTime'> {
  holds: WireHold[];
  expired: WireExpiredEvents | undefined;
}
