// A transformation's own process: rules that hang or run out of memory take down nothing else.
import { type BirpcReturn, createBirpc } from 'birpc';
import { REGION } from '../../access/arn.ts';
import { CompileError } from '../../language/diagnostic.ts';
import type { EtlDefinition, HoldCause } from '../../protocol/jobs.ts';
import { LiveScript, type Reach, ResourceError } from '../../resources/index.ts';
import type { Job } from '../types.ts';
import { type Input, type Transformed, Transformer } from './transformer.ts';

/** Why no event can be run for now. */
export interface Obstacle {
  cause: HoldCause;
  message: string;
}

export interface ChildApi {
  open(job: Job<EtlDefinition>): Promise<Obstacle | undefined>;
  transform(groups: Input[], maxBytes: number): Promise<Transformed | Obstacle>;
}

export interface HostApi extends Reach {
  /** The rules go on with the data that they had. */
  refreshFailed(message: string): void;
}

// A signal to the whole process group is for the service, which ends this process when it has stored its last batch.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());

let script: LiveScript | undefined;
let transformer: Transformer;

function obstacleOf(error: unknown): Obstacle {
  if (error instanceof ResourceError) return { cause: 'resource', message: error.message };
  if (!(error instanceof CompileError)) throw error;
  return { cause: 'rules', message: `ETL config doesn't pass security check: ${error.message}` };
}

function openScript({ project, definition, scheduleId }: Job<EtlDefinition>): Promise<LiveScript> {
  const { script, logstore, sinks, parameters = {} } = definition.configuration;
  const targets = sinks.map(({ name, endpoint, project, logstore }) => ({ name, endpoint, project, logstore }));
  const job = { name: definition.name, id: scheduleId, region: REGION, source: { project, logstore }, targets };
  return LiveScript.open(
    script,
    { job, parameters: new Map(Object.entries(parameters)), requiresTargets: true },
    { checkHost: (asked) => host.checkHost(asked), pullOwn: (pull) => host.pullOwn(pull) },
    ({ message }) => void host.refreshFailed(message),
  );
}

const host: BirpcReturn<HostApi, ChildApi> = createBirpc<HostApi, ChildApi>(
  {
    async open(job) {
      try {
        script ??= await openScript(job);
        await script.ready();
        transformer = new Transformer(job.definition, script);
        return undefined;
      } catch (error) {
        return obstacleOf(error);
      }
    },
    transform: (groups, maxBytes) => transformer.run(groups, maxBytes).catch(obstacleOf),
  },
  {
    post: (data) => process.send?.(data, undefined, undefined, () => {}),
    on: (take) => process.on('message', take),
    timeout: -1,
    eventNames: ['refreshFailed'],
  },
);
