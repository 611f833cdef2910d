import { Findings } from '../../language/diagnostic.ts';
import { parse } from '../../language/parse/parse.ts';
import type { CallSyntax, Expression } from '../../language/parse/syntax.ts';
import type { EtlDefinition } from '../../protocol/jobs.ts';
import type { LogstoreRef } from '../../store/index.ts';
import { type Outlet, otherEndpointOf } from '../delivery.ts';
import { decryptJob } from '../encryption.ts';
import { listStoredJobs } from '../job-record.ts';
import { JOB_PREFIX, unlessMissing } from '../records.ts';
import { credentialOf } from '../secrets.ts';
import type { Job, Services } from '../types.ts';
import { outletOf } from './attempt.ts';

/** Stands for a name that is known only when an event is transformed. */
const ANY = '*';
/** The leading parameters of `e_output` and `e_coutput`. */
const OUTPUT_PARAMETERS = ['name', 'project', 'logstore'];

export interface JobNode {
  job: Job;
  source: LogstoreRef;
  /** On this service. A project or logstore may be `ANY`. */
  destinations: Outlet[];
}

export interface Feeder extends JobNode {
  /** False if the job's events choose their logstore, so that it may never write to this one. */
  isCertain: boolean;
}

function* findOutputCalls(expressions: readonly Expression[]): Generator<CallSyntax> {
  for (const expression of expressions) {
    if (expression.kind === 'compound') yield* findOutputCalls(expression.operands);
    if (expression.kind !== 'call') continue;
    if (expression.callee.name === 'e_output' || expression.callee.name === 'e_coutput') yield expression;
    else yield* findOutputCalls([...expression.positional, ...expression.keywords.map(({ value }) => value)]);
  }
}

/** Only parses the rules: compiling evaluates their constant expressions, which belongs in the job's own process. */
function listDestinations({ configuration }: EtlDefinition): Outlet[] {
  const { script, sinks, parameters = {}, roleArn, accessKeyId, accessKeySecret } = configuration;
  const steps = parse({ source: script, findings: new Findings(), parameters: new Map(Object.entries(parameters)) });
  const overridden = Array.from(findOutputCalls(steps)).flatMap(({ positional, keywords }) => {
    const [name, project, logstore] = OUTPUT_PARAMETERS.map((parameter, index) => {
      const argument = positional[index] ?? keywords.find((keyword) => keyword.name.name === parameter)?.value;
      if (!argument || (argument.kind === 'literal' && !argument.value)) return undefined;
      return argument.kind === 'literal' && typeof argument.value === 'string' ? argument.value : ANY;
    });
    if (!project && !logstore) return [];
    const targets = name ? sinks.filter((sink) => name === ANY || sink.name === name) : sinks.slice(0, 1);
    return targets.map((sink) => ({
      // A project without a target's name is on this service, and is written with the source's authorization.
      ...(project && !name ? { roleArn, accessKeyId, accessKeySecret } : sink),
      project: project ?? sink.project,
      logstore: logstore ?? sink.logstore,
    }));
  });
  return [...sinks, ...overridden];
}

const isMatch = (destination: LogstoreRef, ref: LogstoreRef) =>
  (destination.project === ANY || destination.project === ref.project) &&
  (destination.logstore === ANY || destination.logstore === ref.logstore);

/** Which enabled jobs of a service write to which of its logstores. */
export class JobGraph {
  static readonly #graphs = new WeakMap<Services, JobGraph>();
  readonly #services: Services;
  /** By job id and revision, so that a change of one job does not parse the rules of all. */
  #nodesByRevision = new Map<string, JobNode>();
  #nodes: Promise<JobNode[]> | undefined;

  static getShared(services: Services): JobGraph {
    const graph = JobGraph.#graphs.get(services) ?? new JobGraph(services);
    JobGraph.#graphs.set(services, graph);
    return graph;
  }

  private constructor(services: Services) {
    this.#services = services;
    services.store.records.watch(({ key }) => {
      if (key.startsWith(JOB_PREFIX)) this.#nodes = undefined;
    });
  }

  /** Leaves out a job that is not authorized to write there, so that another account cannot block a reader. */
  async findFeeders(ref: LogstoreRef): Promise<Feeder[]> {
    const feeders: Feeder[] = [];
    for (const node of await this.#getNodes()) {
      const authorized: Outlet[] = [];
      for (const destination of node.destinations.filter((candidate) => isMatch(candidate, ref))) {
        await this.#services.access
          .authorizeJob(node.job.project, credentialOf(destination), { use: 'destination', ...ref })
          .then(
            () => authorized.push(destination),
            () => {},
          );
      }
      const isCertain = authorized.some(({ project, logstore }) => project !== ANY && logstore !== ANY);
      if (authorized.length > 0) feeders.push({ ...node, isCertain });
    }
    return feeders;
  }

  /** Returns the ids of `job` and of every job that its output may reach. */
  async findDownstreamIds(job: Job): Promise<Set<string>> {
    const nodes = await this.#getNodes();
    const reached = new Set(nodes.filter((node) => node.job.id === job.id));
    for (const { destinations } of reached)
      for (const node of nodes) if (destinations.some((outlet) => isMatch(outlet, node.source))) reached.add(node);
    return new Set(Array.from(reached, (node) => node.job.id));
  }

  #getNodes(): Promise<JobNode[]> {
    this.#nodes ??= this.#loadNodes().catch((error: unknown) => {
      this.#nodes = undefined;
      throw error;
    });
    return this.#nodes;
  }

  async #loadNodes(): Promise<JobNode[]> {
    const { catalog, records } = this.#services.store;
    const nodes = new Map<string, JobNode>();
    for (const { name } of await catalog.listProjects()) {
      for (const stored of (await listStoredJobs(records, name).catch(unlessMissing)) ?? []) {
        const job = decryptJob(stored, this.#services.keyring);
        const key = `${job.id} ${job.revision}`;
        if (job.enabled) nodes.set(key, { ...(this.#nodesByRevision.get(key) ?? this.#createNode(job)), job });
      }
    }
    this.#nodesByRevision = nodes;
    return [...nodes.values()];
  }

  #createNode(job: Job): JobNode {
    const { project, definition } = job;
    const [logstore, destinations] =
      definition.type === 'ETL'
        ? [definition.configuration.logstore, listDestinations(definition)]
        : [definition.configuration.sourceLogstore, [outletOf(definition.configuration)]];
    return {
      job,
      source: { project, logstore },
      destinations: destinations.filter((outlet) => otherEndpointOf(outlet, this.#services) === undefined),
    };
  }
}
