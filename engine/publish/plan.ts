import { nowInSeconds } from '../jobs/clock.ts';
import type { Analysis } from '../language/analyse.ts';
import type { SuiteReport } from '../preview/rule-tests/types.ts';
import type { WireJob } from '../protocol/jobs.ts';
import type { JobDefinition } from '../workspace/definition.ts';
import { isSqlJob, type Job, type SqlJob } from '../workspace/job.ts';
import type { TestedJob } from '../workspace/test-files.ts';
import { formatBackfill, planBackfill } from './backfill.ts';
import {
  checkNames,
  checkRules,
  checkSettings,
  checkSql,
  hasErrors,
  type SqlTestRunner,
  settingFinding,
} from './checks.ts';
import { checkCloudParameters, checkCloudSettings } from './cloud-checks.ts';
import { type Context, contextOf, type Draft, draftOf, publishedVersion, snapshotOf } from './draft.ts';
import { fromWire, sameVersion } from './from-wire.ts';
import { folderKey, type History, historyOf, jobsOfFolder, recordVersion, type Snapshot } from './history.ts';
import { checkHosts, type Survey, surveyResources } from './hosts.ts';
import { checkLocalRoles, checkPlaces, grantsOf, isChosenByEvents, placesOf } from './places.ts';
import { onCloud, PublishError, refOf, refusalOf, requireJob, type Service } from './service.ts';
import { SettingError } from './settings.ts';
import { checkEnd, runsOf, startOf } from './start.ts';
import { isAtRest, kindOf, stateOf } from './summary.ts';
import type { Finding, JobRef, Plan } from './types.ts';

export interface PlanOptions {
  /** No test outside it is read. There is no such bound if it is omitted. */
  root?: string;
  /** Sends this computer's secrets even if it has sent them before. */
  resendSecrets?: boolean;
  /** For a caller that runs rules only in another process. */
  runRuleTests?(job: TestedJob): Promise<SuiteReport | undefined>;
  /** The same for SQL, which can use up its process's memory. */
  runSqlTests?: SqlTestRunner;
}

/** A plan, with what carrying it out needs. Only `plan` is free of secrets. */
export interface Prepared {
  plan: Plan;
  ready?: { context: Context; draft: Draft; current: WireJob | undefined };
}

interface Proposal {
  definition: JobDefinition;
  script: string;
  /** What the service should still have. */
  base: Snapshot | undefined;
  /** Where the members that job.yml lacks come from, if not from the service's job. */
  carried?: Snapshot;
  sent: Record<string, string>;
  checked: Pick<Plan, 'findings' | 'tests'> & Partial<Survey> & { analysis?: Analysis };
}

const NO_TESTS = { passed: 0, failed: 0 };
const ORDER = ['error', 'warning', 'hint'];

const worstFirst = (findings: Finding[]): Finding[] =>
  findings.sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));

function conflictOf({ published, next }: Plan, base: Snapshot | undefined, context: Context): Plan['conflict'] {
  if (!published || (next && sameVersion(published, next))) return undefined;
  if (!base) return { reason: 'never-pulled' };
  const known = fromWire(base.job, context);
  return sameVersion(known, published) ? undefined : { reason: 'changed', base: known };
}

async function prepare(
  service: Service,
  { definition, script, base, carried, sent, checked }: Proposal,
): Promise<Prepared> {
  const { connection, client } = service;
  const names = [
    ...checkNames(definition),
    ...(connection.kind === 'local' ? checkLocalRoles(placesOf(definition)) : []),
  ];
  const settings = checkSettings(definition);
  const findings: Finding[] = [...names, ...settings, ...checked.findings];
  const plan: Plan = {
    service: connection,
    job: refOf(definition),
    kind: definition.kind,
    action: 'create',
    secrets: [],
    runs: [],
    places: [],
    hasChosenPlaces: false,
    grants: [],
    tests: checked.tests,
    findings,
  };
  const done = (ready?: Prepared['ready']): Prepared => {
    worstFirst(findings);
    return { plan, ready };
  };
  if (names.length > 0) return done();

  const [current, context] = await Promise.all([
    client.jobs.find(plan.job),
    contextOf(service, plan.job.project, definition),
  ]);
  const places = placesOf(definition, checked.analysis, checked.tables);
  const found = await checkPlaces(client, definition, places, context.account);
  findings.push(
    ...found.findings,
    ...(connection.kind === 'local' ? await checkHosts(places, checked.hosts ?? []) : []),
  );
  plan.hasChosenPlaces = places.some(isChosenByEvents);
  Object.assign(plan, { places: found.places, grants: grantsOf(definition, places, context.account) });
  if (
    onCloud(service) &&
    !context.account &&
    found.places[0]?.state !== 'missing' &&
    places.some(({ auth }) => !auth)
  ) {
    const advice =
      "The project's account is not known, so write the default role as auth: { role: acs:ram::ACCOUNT:role/aliyunlogetlrole }.";
    findings.push(settingFinding('auth', advice));
  }
  if (current) Object.assign(plan, { action: 'update', published: publishedVersion(current, context) });
  if (current && kindOf(current) !== definition.kind) {
    findings.push(
      settingFinding('kind', `The service has a ${kindOf(current)} job of this name. Rename one, or delete that one.`),
    );
    return done();
  }
  if (hasErrors(settings)) return done();

  let draft: Draft;
  try {
    draft = draftOf(definition, script, context, { current, carried: carried?.job ?? current ?? base?.job, sent });
    checkEnd(draft.body);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    findings.push(settingFinding(error.at, error.advice));
    return done();
  }
  const { start, findings: ofStart } = startOf(draft.body, current);
  const cloudErrors = onCloud(service) ? checkCloudSettings(draft.body, current) : [];
  findings.push(...draft.findings, ...(cloudErrors.length > 0 ? cloudErrors : ofStart));
  if (base && !current)
    findings.push({
      severity: 'warning',
      about: 'settings',
      message: 'The job was deleted from the service, and will be made anew.',
    });
  if (draft.isSame) plan.action = 'none';
  plan.next = draft.version;
  plan.conflict = conflictOf(plan, base, context);
  plan.secrets = [...new Set(draft.sending.map(({ name }) => name))];
  if (cloudErrors.length > 0) return done({ context, draft, current });
  if (definition.kind === 'scheduled-sql')
    plan.backfill = planBackfill(definition, draft.body, current, nowInSeconds());
  plan.start = plan.backfill ? { ...start, text: `${start.text} ${formatBackfill(plan.backfill)}` } : start;
  plan.runs = runsOf(draft.body, service, current ? nowInSeconds() : 0);
  return done({ context, draft, current });
}

async function checkTransformation(
  service: Service,
  job: Job,
  { root, runRuleTests }: PlanOptions,
): Promise<Proposal['checked']> {
  const checked = await checkRules(job, root ?? null, runRuleTests);
  if (onCloud(service))
    return { ...checked, findings: [...checked.findings, ...checkCloudParameters(checked.analysis)] };
  const { findings, ...reached } = await surveyResources(job);
  return { ...checked, ...reached, findings: [...checked.findings, ...findings] };
}

/** A new name or source project makes another job, beside the one that the folder was until then. */
async function checkFormerJobs({ connection, client }: Service, folder: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const ref of await jobsOfFolder(connection, folder)) {
    const job = await client.jobs.find(ref).catch((error: unknown) => void refusalOf(error));
    if (!job) continue;
    const fate = isAtRest(stateOf(job)) ? 'stays as it is' : 'goes on running until you stop it';
    const message = `This folder is already published as ${ref.project}/${ref.name}, which ${fate}. The new job does not take over its progress, so what both read is written twice.`;
    findings.push({ severity: 'warning', about: 'names', message });
  }
  return findings;
}

export async function preparePublish(service: Service, job: Job | SqlJob, options: PlanOptions): Promise<Prepared> {
  const { definition } = job;
  const { bases, sent } = await historyOf(service.connection, refOf(definition)).read();
  const checked = isSqlJob(job)
    ? await checkSql(job, options.root ?? null, onCloud(service), options.runSqlTests)
    : await checkTransformation(service, job, options);
  const [script, base] = [isSqlJob(job) ? job.query : job.rules, bases[await folderKey(job.folder)]];
  const prepared = await prepare(service, {
    definition,
    script,
    base,
    sent: options.resendSecrets ? {} : sent,
    checked,
  });
  const { plan, ready } = prepared;
  if (ready && plan.action === 'create')
    plan.findings = worstFirst([...plan.findings, ...(await checkFormerJobs(service, job.folder))]);
  return prepared;
}

/** The last version in `history` that precedes `current`, the service's job. */
async function findEarlierVersion(
  service: Service,
  { project }: JobRef,
  history: History,
  current: WireJob,
): Promise<Snapshot | undefined> {
  if (!history.latest) return history.replaced.at(-1);
  const context = await contextOf(service, project);
  return recordVersion(history, current, snapshotOf(current, context), context).replaced.at(-1);
}

/**
 * It is a conflict if the service's version is not the one that `jobDirectory` last published or pulled; without
 * `jobDirectory`, that this computer did. The earlier version has run before, so it is not linted or tested.
 */
export async function prepareRollback(service: Service, ref: JobRef, jobDirectory?: string): Promise<Prepared> {
  const current = await requireJob(service, ref);
  const history = await historyOf(service.connection, ref).read();
  const earlier = await findEarlierVersion(service, ref, history, current);
  if (!earlier)
    throw new PublishError(
      `There is no version of "${ref.name}" to go back to. This computer keeps those that it publishes, pulls or replaces.`,
    );
  const { definition, job } = earlier;
  const checked = { findings: [], tests: NO_TESTS };
  return prepare(service, {
    definition,
    script: job.configuration.script ?? '',
    base: jobDirectory === undefined ? history.latest : history.bases[await folderKey(jobDirectory)],
    carried: earlier,
    sent: history.sent,
    checked,
  });
}

/** What publishing would do. It changes nothing. To plan for a draft, give the job with the draft's text. */
export async function planPublish(service: Service, job: Job | SqlJob, options: PlanOptions = {}): Promise<Plan> {
  return (await preparePublish(service, job, options)).plan;
}

/** What rolling back would do. It changes nothing. */
export async function planRollback(service: Service, ref: JobRef, jobDirectory?: string): Promise<Plan> {
  return (await prepareRollback(service, ref, jobDirectory)).plan;
}

/** The job as the service has it, for a diff against `like`, the local job.yml. Undefined if there is none. */
export async function findPublished(service: Service, ref: JobRef, like?: JobDefinition) {
  const job = await service.client.jobs.find(ref);
  return job && publishedVersion(job, await contextOf(service, ref.project, like));
}

export async function canRollBack(service: Service, ref: JobRef): Promise<boolean> {
  const history = await historyOf(service.connection, ref).read();
  if (history.replaced.length > 0) return true;
  const current = history.latest && (await service.client.jobs.find(ref));
  return current !== undefined && (await findEarlierVersion(service, ref, history, current)) !== undefined;
}
