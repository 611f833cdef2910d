// Sluice's extensions of the Scheduled SQL API. The cloud has none of them.

/** What needs attention among a job's kept instances. Dismissed ones are left out. */
export interface WireSqlHealth {
  failedInstances: number;
  /** Those whose last attempt failed, and that will be tried again. */
  retryingInstances: number;
  /** Windows whose rows in the destination are out of date. */
  lateWindows: number;
  /** The events that those rows lack. */
  lateEvents: number;
  /** Of the instance that failed last. */
  lastError?: string;
}

/** An instance is due, and waits for a job that feeds its source. */
export interface WireWait {
  scheduleTime: number;
  since: number;
  message: string;
}

/** For this long after its first run, a window that receives events is run again automatically. */
export const RERUN_PERIOD_SECONDS = 24 * 3600;

/** Why a window's rows were not replaced when its result changed. */
export const LATE_REASONS = ['remote', 'consumed', 'period', 'expired', 'moved'] as const;
export type LateReason = (typeof LATE_REASONS)[number];

export const LATE_REASON_TEXTS: Readonly<Record<LateReason, string>> = {
  remote: 'Its rows are on another service, and cannot be withdrawn.',
  consumed: 'A transformation or another consumer has read its rows, so they cannot be withdrawn.',
  period: `It first ran over ${RERUN_PERIOD_SECONDS / 3600} hours ago, so it is not run again automatically.`,
  expired: 'Its earlier events may have expired from the source, so a new result would lack them.',
  moved: "The job's source or destination has changed since it ran.",
};

/** The parameter `action` of a PUT on a job's instances. The reply is `{ count }`. */
export const INSTANCE_ACTIONS = ['RETRY_FAILED', 'RETRY_LATE', 'DISMISS'] as const;
export type InstanceAction = (typeof INSTANCE_ACTIONS)[number];
