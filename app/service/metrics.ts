import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Jobs } from '../../engine/jobs/index.ts';
import { getJobProcessBytes } from '../../engine/jobs/process-memory.ts';
import { getSqlMetrics } from '../../engine/jobs/sql/health.ts';

export type Metrics = ReturnType<typeof createMetrics>;

/** Anyone may read these, so no label holds a name that a user chose. */
export function createMetrics({ registry: { services }, supervisor }: Jobs) {
  const registry = new Registry();
  const metric = (name: string, help: string) => ({ name, help, registers: [registry] });
  new Gauge({
    ...metric('process_resident_memory_bytes', "Memory in use by the service and its jobs' processes."),
    async collect() {
      this.set(process.memoryUsage.rss() + (await getJobProcessBytes(services)));
    },
  });
  const { runners, outcomes } = getSqlMetrics(services);
  for (const [name, help, property] of [
    ['sluice_sql_failed_instances', 'Instances that failed, and were not retried or dismissed.', 'failedInstances'],
    ['sluice_sql_retrying_instances', 'Instances that wait for another attempt after an error.', 'retryingInstances'],
    ['sluice_sql_late_windows', 'Windows whose rows are out of date and were not replaced.', 'lateWindows'],
    ['sluice_sql_late_events', 'Events that those windows lack.', 'lateEvents'],
  ] as const) {
    new Gauge({
      ...metric(name, help),
      collect() {
        this.set([...runners].reduce((sum, runner) => sum + runner.getHealth()[property], 0));
      },
    });
  }
  new Gauge({
    ...metric('sluice_sql_jobs_waiting', 'Scheduled SQL jobs that wait for a job that feeds their source.'),
    collect() {
      this.set([...runners].filter(({ isWaiting }) => isWaiting).length);
    },
  });
  new Counter({
    ...metric('sluice_sql_instances_total', 'Runs of Scheduled SQL instances that have ended.'),
    labelNames: ['outcome'],
    collect() {
      this.reset();
      for (const [outcome, count] of Object.entries(outcomes)) this.inc({ outcome }, count);
    },
  });
  const { totals } = services;
  new Gauge({
    ...metric('sluice_jobs_running', 'Jobs that are not stopped.'),
    labelNames: ['type'],
    collect() {
      for (const type of ['ETL', 'ScheduledSQL'])
        this.set({ type }, supervisor.running.filter(({ definition }) => definition.type === type).length);
    },
  });
  new Gauge({
    ...metric('sluice_job_holds', 'Shards and jobs that are held on this node.'),
    collect() {
      this.set(totals.holds);
    },
  });
  new Counter({
    ...metric(
      'sluice_job_events_total',
      'Events of transformations: read + copies = delivered + dropped + failed - recovered.',
    ),
    labelNames: ['outcome'],
    collect() {
      this.reset();
      for (const [outcome, count] of Object.entries(totals.events)) this.inc({ outcome }, count);
    },
  });
  for (const [name, help, total] of [
    ['sluice_job_recovered_events_total', 'Failed events whose replay succeeded.', 'recoveredEventCount'],
    ['sluice_job_expired_events_total', 'Events that expired before a job read them.', 'expiredEventCount'],
    ['sluice_job_process_deaths_total', "Times that a transformation's process died or hung.", 'processDeaths'],
  ] as const) {
    new Counter({
      ...metric(name, help),
      collect() {
        this.reset();
        this.inc(totals[total]);
      },
    });
  }
  return {
    registry,
    requests: new Counter({
      ...metric('sluice_requests_total', 'API requests that have ended.'),
      labelNames: ['operation', 'status'],
    }),
    seconds: new Histogram({
      ...metric('sluice_request_duration_seconds', 'How long API requests took.'),
      labelNames: ['operation'],
      buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    }),
    running: new Gauge(metric('sluice_requests_running', 'API requests that are being answered.')),
    eventsWritten: new Counter(metric('sluice_events_written_total', 'Events stored by PutLogs.')),
    eventsPulled: new Counter(metric('sluice_events_pulled_total', 'Events given by PullLogs.')),
  };
}
