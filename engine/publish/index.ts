export { checkSettings, hasErrors } from './checks.ts';
export { deleteJob, jobSummary, rerunJob, startJob, stopJob } from './control.ts';
export {
  captureFailedEvents,
  discardFailedEvents,
  failedCount,
  failedEvents,
  replayAndWait,
  replayFailedEvents,
} from './failed.ts';
export { dismissInstances, retryFailedInstances, retryInstance, retryLateInstances } from './instances.ts';
export { canRollBack, findPublished, planPublish, planRollback } from './plan.ts';
export { createMissing, publish, rollBack } from './publish.ts';
export { pull } from './pull.ts';
export { PublishError, refOf, type Service } from './service.ts';
export { formatTime, scheduleOf } from './settings.ts';
export { standingOf } from './standing.ts';
export { jobStatus } from './status.ts';
export { listPublished } from './summary.ts';
export type * from './types.ts';
