import {
  hasErrors,
  type Plan,
  type PublishResult,
  type PullResult,
  planPublish,
  planRollback,
  publish,
  pull,
  rollBack,
} from '../../engine/publish/index.ts';
import { loadAnyJob } from '../../engine/workspace/job.ts';
import { meansLocal, withService } from './connection-client.ts';
import { EXIT } from './exit.ts';
import type { JobOptions } from './jobs.ts';
import { folderOf, jobArgument, titleOf } from './jobs-argument.ts';
import {
  conflictText,
  findingsText,
  formatMergeConflict,
  grantsText,
  linesOf,
  paragraphs,
  patchOf,
  planText,
} from './jobs-report.ts';

const creates = (options: JobOptions): boolean => options.create || meansLocal(options);
const flagsOf = ({ to, endpoint }: JobOptions): string =>
  endpoint ? ` --endpoint ${endpoint}` : to ? ` --to ${to}` : '';

/** The findings that creating logstores will not settle. */
const unmended = ({ findings }: Plan, options: JobOptions) =>
  findings.filter(({ fix }) => !creates(options) || fix?.kind !== 'create-logstore');

/** What a dry run would come to. */
function foreseen(plan: Plan, options: JobOptions): PublishResult {
  const isRefused = plan.conflict && !options.force;
  const outcome = hasErrors(unmended(plan, options))
    ? 'blocked'
    : isRefused
      ? 'conflict'
      : plan.action === 'none'
        ? 'unchanged'
        : 'published';
  const created = plan.places.flatMap(({ project, logstore, state }) =>
    state === 'missing' ? { project, logstore } : [],
  );
  return {
    outcome,
    plan: { ...plan, findings: unmended(plan, options) },
    created: creates(options) && outcome !== 'blocked' ? created : [],
  };
}

function verdictOf({ outcome, plan }: PublishResult, options: JobOptions, verb: 'publish' | 'roll back'): string {
  const what = `${titleOf(plan.job)} on ${plan.service.name}`;
  const refused = `${options.dryRun ? 'Would not' : 'Did not'} ${verb} ${what}`;
  if (outcome === 'conflict')
    return `${refused}. ${verb === 'publish' ? 'Merge their version with sluice pull' : 'Get their version with sluice pull first'}, or overwrite it with --force.`;
  if (outcome === 'unchanged') return `${what} is up to date.`;
  if (outcome === 'blocked') {
    const offer = !creates(options) && plan.findings.some(({ fix }) => fix?.kind === 'create-logstore');
    return `${refused}, because of the errors above.${offer ? ' Add --create to make the missing logstores.' : ''}`;
  }
  if (options.dryRun) return `Would ${verb === 'publish' ? plan.action : verb} ${what}.`;
  return verb === 'publish' ? `Published ${what} (${plan.action}d).` : `Rolled back ${what}.`;
}

function report(result: PublishResult, options: JobOptions, verb: 'publish' | 'roll back'): void {
  const { outcome, plan, created } = result;
  const { dryRun, json, policies } = options;
  const isRefused = outcome === 'blocked' || outcome === 'conflict';
  if (isRefused) process.exitCode = dryRun ? EXIT.faults : EXIT.couldNotRun;
  const made = [...new Set(created.map(({ project, logstore }) => `${project}/${logstore}`))];
  const notes = paragraphs(
    findingsText({ ...plan, findings: unmended(plan, options) }, flagsOf(options)),
    conflictText(plan),
  );
  const verdict = linesOf([
    ...(made.length > 0
      ? [`${dryRun ? 'Would create' : 'Created'} the logstore${made.length > 1 ? 's' : ''} ${made.join(', ')}.`]
      : []),
    verdictOf(result, options, verb),
  ]);
  const text = json
    ? JSON.stringify({ ...result, ...(dryRun && outcome === 'published' && { outcome: 'ready' }) })
    : paragraphs(planText(plan), policies && grantsText(plan), !isRefused && notes, !isRefused && verdict);
  if (text) console.log(text);
  if (isRefused) console.error(`${text && '\n'}${paragraphs(notes, verdict)}`);
}

export async function publishJob(given: string, options: JobOptions): Promise<void> {
  const job = await loadAnyJob(folderOf(given), null);
  const how = {
    overwrite: options.force || undefined,
    resendSecrets: options.force,
    createLogstores: creates(options),
  };
  const result = await withService(options, async (service) =>
    options.dryRun ? foreseen(await planPublish(service, job, how), options) : publish(service, job, how),
  );
  report(result, options, 'publish');
}

export async function rollBackJob(given: string, options: JobOptions): Promise<void> {
  const { ref, folder } = await jobArgument(given);
  const how = { overwrite: options.force || undefined, createLogstores: creates(options), folder };
  const result = await withService(options, async (service) =>
    options.dryRun ? foreseen(await planRollback(service, ref, folder), options) : rollBack(service, ref, how),
  );
  report(result, options, 'roll back');
}

function pullVerdict({ outcome, backup, conflicts }: PullResult, what: string, folder: string, dryRun = false): string {
  if (outcome === 'unchanged')
    return `Nothing new to pull from ${what}. Any local differences in ${folder} stay; --force replaces them.`;
  if (outcome === 'conflict')
    return `Nothing was written: ${folder} has edits that conflict with ${what}. Pull again with --ours to keep your side of each conflict, or with --theirs to take the service's. All other edits of both are merged.`;
  const hasReplacedEdits = conflicts.some(({ resolution }) => resolution === 'theirs');
  const kept = outcome === 'merged' ? `, keeping your ${hasReplacedEdits ? 'other ' : ''}edits` : '';
  return `${dryRun ? 'Would pull' : 'Pulled'} ${what} into ${folder}${kept}.${backup ? ` The files as they were are in ${backup}.` : ''}`;
}

export async function pullJob(given: string, into: string | undefined, options: JobOptions): Promise<void> {
  const { ref, folder: own } = await jobArgument(given);
  if (own !== undefined && into !== undefined) throw new Error(`${given} is a job's folder already. Give no other.`);
  const folder = own ?? into ?? ref.name;
  const { dryRun, force, json } = options;
  const resolutions = options.ours ? 'ours' : options.theirs ? 'theirs' : undefined;
  const result = await withService(options, (service) =>
    pull(service, ref, folder, { dryRun, overwrite: force, resolutions }),
  );
  const patches = result.files.map(
    ({ name, before, after }) => before && patchOf(name, before, after, ['yours', 'pulled']),
  );
  const verdict = linesOf([...result.notes, pullVerdict(result, titleOf(ref), folder, dryRun)]);
  const isRefused = result.outcome === 'conflict';
  console.log(
    json
      ? JSON.stringify(result)
      : paragraphs(...result.conflicts.map(formatMergeConflict), ...(isRefused ? [] : [...patches, verdict])),
  );
  if (!isRefused) return;
  console.error(verdict);
  process.exitCode = dryRun ? EXIT.faults : EXIT.couldNotRun;
}
