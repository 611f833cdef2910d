import { type Command, InvalidArgumentError, Option } from 'commander';
import { INSTANCE_FILTER_NAMES, type InstanceFilter } from '../../engine/publish/instance-filters.ts';
import { parseDuration } from '../../engine/schedule/duration.ts';
import { addConnectionOptions, type ConnectionOptions, countArgument } from './connection-options.ts';

export interface JobOptions extends ConnectionOptions {
  readonly dryRun?: boolean;
  readonly json?: boolean;
  readonly force?: boolean;
  readonly ours?: boolean;
  readonly theirs?: boolean;
  readonly create?: boolean;
  readonly policies?: boolean;
  readonly last?: number;
  readonly instance?: string;
  readonly state?: InstanceFilter;
  readonly failed?: boolean;
  readonly late?: boolean;
  readonly out?: string;
  readonly limit?: number;
  readonly discard?: boolean;
}

const JOB = 'a job folder, or PROJECT/NAME';
const DRY_RUN = 'say what would be done, and change nothing';
const CREATE = 'make missing logstores and projects (always, on Local)';

const publishing = () => import('./jobs-publish.ts');
const watching = () => import('./jobs-status.ts');
const controlling = () => import('./jobs-control.ts');

function durationArgument(text: string): number {
  const seconds = parseDuration(text);
  if (seconds) return seconds;
  throw new InvalidArgumentError('Give a length of time, such as 15m, 6h or 7d.');
}

function addJobCommand(program: Command, name: string, description: string, examples: string): Command {
  return addConnectionOptions(program.command(name).description(description)).addHelpText('after', examples);
}

function addPublishing(program: Command): void {
  addJobCommand(
    program,
    'publish',
    'create or update a job on a service',
    `
It first runs lint and the job's tests, and checks its names, settings and logstores. An error stops it, and so does
a change that someone made on the service since you last pulled or published.

Examples:
  sluice publish my-job                          to Local
  sluice publish my-job --to production --dry-run --policies
  sluice publish my-job --endpoint http://127.0.0.1:8080 --create

Exit status: 0 published, or no change; 1 --dry-run found something in the way; 2 not published.`,
  )
    .argument('<job>', 'a job folder')
    .option('--dry-run', DRY_RUN)
    .option('--create', CREATE)
    .option('--force', "overwrite someone's change, and send this computer's secrets again")
    .option('--policies', 'show the least policy that each role needs')
    .option('--json', 'print {outcome, plan, created}')
    .action(async (job: string, options: JobOptions) => (await publishing()).publishJob(job, options));

  addJobCommand(
    program,
    'pull',
    'write a published job into a folder',
    `
Comments, fixtures, samples and tests stay. Local edits are merged with the service's. If some conflict, they are
shown and nothing is written. No secret is written.

Examples:
  sluice pull my-job --to production
  sluice pull web/routing jobs/routing --to production`,
  )
    .argument('<job>', JOB)
    .argument('[folder]', 'for PROJECT/NAME (default: NAME)')
    .option('--dry-run', DRY_RUN)
    .addOption(new Option('--ours', 'merge, and keep your side of each conflict').conflicts(['theirs', 'force']))
    .addOption(new Option('--theirs', "merge, and take the service's side of each conflict").conflicts('force'))
    .option('--force', "replace all local edits with the service's version, and keep a copy of them")
    .option('--json', 'print {outcome, published, files, conflicts, notes}')
    .action(async (job: string, folder: string | undefined, options: JobOptions) =>
      (await publishing()).pullJob(job, folder, options),
    );

  addJobCommand(
    program,
    'rollback',
    'publish the version before the published one',
    `
It goes back through the versions that this computer has published, replaced or pulled, up to 10. No local file is
changed. A change that someone made since you last pulled or published stops it.

Examples:
  sluice rollback my-job --to production --dry-run
  sluice rollback web/routing --to production`,
  )
    .argument('<job>', JOB)
    .option('--dry-run', DRY_RUN)
    .option('--create', CREATE)
    .option('--force', "overwrite someone's change")
    .option('--json', 'print {outcome, plan, created}')
    .action(async (job: string, options: JobOptions) => (await publishing()).rollBackJob(job, options));
}

function addWatching(program: Command): void {
  addJobCommand(
    program,
    'jobs',
    "list a project's published jobs, with their lag and failures",
    '\nExamples:\n  sluice jobs web --to production',
  )
    .argument('<project>')
    .option('--json', 'print an array')
    .action(async (project: string, options: JobOptions) => (await watching()).listJobs(project, options));

  addJobCommand(
    program,
    'status',
    "show a published job's state, lag, counts and failures, or its instances",
    `
Examples:
  sluice status my-job
  sluice status web/routing --to production --last 24h --json | jq .lag
  sluice status my-sql-job --state failed

Exit status: 0 shown; 1 shown, and the job is held, has failed, or has failed or late instances; 2 could not run.`,
  )
    .argument('<job>', JOB)
    .option('--last <time>', 'how far back to look (default: 1h of counts, 7d of instances)', durationArgument)
    .addOption(new Option('--state <state>', 'list only the instances in this state').choices(INSTANCE_FILTER_NAMES))
    .option('--json', 'print one object, with the counts over time')
    .action(async (job: string, options: JobOptions) => (await watching()).showStatus(job, options));

  addJobCommand(
    program,
    'failed',
    "copy a published job's failed events into a sample",
    `
A Sluice service keeps each failed event whole until it is replayed or discarded. They are written as JSON Lines.

Examples:
  sluice failed my-job --out my-job/samples/failed.jsonl
  sluice failed my-job --to staging | sluice run my-job`,
  )
    .argument('<job>', JOB)
    .option('--limit <count>', 'stop after this many events', countArgument)
    .option('--out <file>', 'write this file instead of standard output')
    .option('--force', 'replace the file if it exists')
    .action(async (job: string, options: JobOptions) => (await watching()).saveFailed(job, options));
}

function addControlling(program: Command): void {
  const add = (name: keyof Awaited<ReturnType<typeof controlling>>['ACTIONS'], description: string, examples: string) =>
    addJobCommand(program, name, description, examples)
      .argument('<job>', JOB)
      .option('--dry-run', DRY_RUN)
      .action(async (job: string, options: JobOptions) => (await controlling()).control(name, job, options));

  add('start', 'start a stopped job, from where it was', '\nExamples:\n  sluice start my-job --to production');
  add('stop', 'stop a published job', '\nExamples:\n  sluice stop web/routing --to production');
  add(
    'rerun',
    "read a job's range again, or run windows of Scheduled SQL again",
    `
What a transformation wrote before stays, so its targets get those events twice. On a Sluice service, a window's new
rows replace its old ones; if those cannot be withdrawn, only --force writes the new rows.

Examples:
  sluice rerun my-job --to production
  sluice rerun my-sql-job --instance ID      with an id from sluice status
  sluice rerun my-sql-job --failed`,
  )
    .addOption(new Option('--instance <id>', 'one instance of a Scheduled SQL job').conflicts(['failed', 'late']))
    .addOption(new Option('--failed', 'all of its instances that failed').conflicts(['late', 'force']))
    .option('--late', 'all of its windows that lack late events')
    .option('--force', 'write a window again even if its earlier rows cannot be withdrawn');
  add(
    'dismiss',
    "stop reporting a Scheduled SQL job's failed instances and late events",
    `
The destination stays as it is. A window that receives more late events is reported again.

Examples:
  sluice dismiss my-sql-job
  sluice dismiss my-sql-job --instance ID`,
  ).option('--instance <id>', 'only this instance');
  add(
    'delete',
    'delete a published job; its logstores and its folder stay',
    '\nExamples:\n  sluice delete web/routing --to staging',
  ).option('--force', 'even if failed events wait, which are deleted with it');
  add(
    'replay',
    "send a job's failed events through its published rules again",
    `
Each is replayed once. One that fails again waits for the next replay.

Examples:
  sluice publish my-job && sluice replay my-job
  sluice replay my-job --discard`,
  ).option('--discard', 'delete them instead');
}

export function addJobCommands(program: Command): void {
  addPublishing(program);
  addWatching(program);
  addControlling(program);
}
