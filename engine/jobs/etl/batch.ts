import type { EtlDefinition } from '../../protocol/jobs.ts';
import type { Log, LogGroup } from '../../protocol/shapes.ts';
import type { Ledger } from '../../runtime/ledger.ts';
import { groupOfPacked, packedLogsOf, unpackLogs } from '../../store/packed-logs.ts';
import { describeLogstore } from '../../store/rules.ts';
import { nowInSeconds } from '../clock.ts';
import type { Outlet, Parcel } from '../delivery.ts';
import { maskerFor } from '../secrets.ts';
import type { Address } from './addresses.ts';
import { EventMaker } from './events.ts';
import { encodeFailedLog, type FailureRecord, type InputLog } from './failure-record.ts';
import type { PackedOutputs } from './outputs.ts';
import type { EtlJob } from './progress.ts';
import type { Piece, Slice } from './slice.ts';
import type { Counter } from './tally.ts';
import type { Reason, Transformed } from './transformer.ts';

const MAX_EXAMPLE_LENGTH = 2000;

type NamedOutlet = Outlet & { name: string };
type OutputRun = PackedOutputs['runs'][number];

/** The shard that a batch was read from. `createTime` is its logstore's. */
export interface SourceShard {
  createTime: number;
  shard: number;
}

function outletOf({ target, ...address }: Address, { configuration }: EtlDefinition): NamedOutlet {
  const sink = target === undefined ? undefined : configuration.sinks[target];
  if (sink) return { ...sink, computed: undefined, ...address };
  const { roleArn, accessKeyId, accessKeySecret } = configuration;
  return { name: '', ...address, roleArn, accessKeyId, accessKeySecret };
}

/** Some events, and all that the rules made of them. */
export class Batch {
  readonly slice: Slice;
  readonly #job: EtlJob;
  readonly #result: Transformed;
  readonly #outlets: NamedOutlet[];
  readonly #ledger: Ledger;
  /** By event index. */
  readonly #failures: Map<number, Reason>;
  #runs: OutputRun[];
  #inputs: [Piece, InputLog][] | undefined;

  constructor(slice: Slice, result: Transformed, job: EtlJob) {
    this.slice = slice;
    this.#job = job;
    this.#result = result;
    this.#outlets = result.outputs.addresses.map((address) => outletOf(address, job.definition));
    this.#ledger = { ...result.ledger };
    this.#failures = new Map(result.failures.map(({ event, ...reason }) => [event, reason]));
    this.#runs = result.outputs.runs;
  }

  get byteCount(): number {
    return this.#result.byteCount;
  }

  get hasCopies(): boolean {
    return this.#ledger.copies > 0;
  }

  /** The earlier failures of a replayed batch's events. */
  get earlierFailures(): FailureRecord[] {
    return this.#getInputs().flatMap(([, { failure }]) => failure ?? []);
  }

  createParcels(): Parcel[] {
    return this.#runs.map((run) => ({
      outlet: this.#getOutlet(run),
      hashKey: run.hashKey,
      group: groupOfPacked(run, run.logs),
    }));
  }

  /** Call it after the delivery: a shard's suspended generators refer to their last batch until the next one comes. */
  releaseOutputs(): void {
    this.#runs = [];
    this.#result.outputs.runs = [];
  }

  /** Fails each input event that has an output for an outlet in `errorMessages`, and removes all its outputs. */
  failEvents(errorMessages: ReadonlyMap<Outlet, string>): void {
    const ledger = this.#ledger;
    const mask = maskerFor(this.#job.definition);
    for (const run of this.#runs) {
      const errorMessage = errorMessages.get(this.#getOutlet(run));
      if (errorMessage === undefined) continue;
      const reason = { reason: mask(errorMessage), line: this.#result.computedLine };
      for (const eventIndex of run.eventIndexes) {
        if (this.#failures.has(eventIndex)) continue;
        this.#failures.set(eventIndex, reason);
        ledger.failed++;
        ledger.dropped -= this.#result.droppedCounts[eventIndex] ?? 0;
      }
    }
    this.#runs = this.#runs.flatMap((run) => this.#removeFailedOutputs(run));
    ledger.delivered = this.#runs.reduce((sum, { logs }) => sum + logs.count, 0);
    ledger.copies = ledger.delivered + ledger.dropped + ledger.failed - ledger.read;
  }

  /**
   * Adds the batch to `counter`. Returns its own counts, and its failed events as they are stored.
   * The outlets in `droppedOutlets` did not exist. `sourceShard` is undefined in a replay.
   */
  count(counter: Counter, droppedOutlets: ReadonlySet<Outlet>, sourceShard: SourceShard | undefined) {
    const ledger = { ...this.#ledger };
    for (const [outlet, runs] of Map.groupBy(this.#runs, (run) => this.#getOutlet(run))) {
      const count = runs.reduce((sum, { logs }) => sum + logs.count, 0);
      if (!droppedOutlets.has(outlet)) {
        counter.delivered(outlet.name, outlet, count);
        continue;
      }
      ledger.delivered -= count;
      ledger.dropped += count;
      const reason = maskerFor(this.#job.definition)(`Dropped, as the ${describeLogstore(outlet)} does not exist.`);
      const run = runs[0] as OutputRun;
      counter.problem({ level: 'WARNING', reason }, count, () =>
        this.#formatExample(run, unpackLogs(run.logs).next().value as Log),
      );
    }
    const failedGroups = this.#countFailures(counter, sourceShard);
    for (const { countByEvent, ...reason } of this.#result.warnings) {
      const entries = [...countByEvent].filter(([eventIndex]) => !this.#failures.has(eventIndex));
      const [first] = entries;
      const count = entries.reduce((sum, [, eventCount]) => sum + eventCount, 0);
      if (first)
        counter.problem({ level: 'WARNING', ...reason }, count, () => this.#formatExample(...this.#getInput(first[0])));
    }
    counter.events(ledger, Math.max(0, nowInSeconds() - (this.slice.groups.at(-1)?.receiveTime ?? Infinity)));
    return { ledger, failedGroups };
  }

  #countFailures(counter: Counter, sourceShard: SourceShard | undefined): LogGroup[] {
    const { scheduleId, definition } = this.#job;
    const logsByGroup = new Map<Piece, Log[]>();
    for (const [eventIndex, reason] of [...this.#failures].sort(([a], [b]) => a - b)) {
      const [group, log] = this.#getInput(eventIndex);
      const counted = counter.problem({ level: 'ERROR', ...reason }, 1, () => this.#formatExample(group, log));
      const countedAs = {
        ...(counted.reason !== reason.reason && { reason: counted.reason }),
        ...(counted.line !== reason.line && { line: counted.line ?? 0 }),
      };
      const origin = log.failure?.origin ?? {
        logstore: definition.configuration.logstore,
        receiveTime: group.receiveTime,
        position: sourceShard && { ...sourceShard, cursor: group.cursor },
      };
      const failedLog = encodeFailedLog(log, { ...reason, scheduleId, countTime: counter.time, countedAs, origin });
      if (!logsByGroup.get(group)?.push(failedLog)) logsByGroup.set(group, [failedLog]);
    }
    return Array.from(logsByGroup, ([{ topic, source, tags }, logs]) => ({ topic, source, tags, logs }));
  }

  #removeFailedOutputs(run: OutputRun): OutputRun[] {
    const eventIndexes = run.eventIndexes.filter((eventIndex) => !this.#failures.has(eventIndex));
    if (eventIndexes.length === run.eventIndexes.length) return [run];
    if (eventIndexes.length === 0) return [];
    const logs = [...unpackLogs(run.logs)].filter((_, index) => !this.#failures.has(run.eventIndexes[index] as number));
    return [{ ...run, eventIndexes, logs: packedLogsOf({ ...run, logs }) }];
  }

  #formatExample(group: Omit<LogGroup, 'logs'>, log: Log): string {
    const json = new EventMaker().eventOf(group, log).toJson();
    return maskerFor(this.#job.definition)(json.slice(0, MAX_EXAMPLE_LENGTH));
  }

  #getOutlet({ address }: OutputRun): NamedOutlet {
    return this.#outlets[address] as NamedOutlet;
  }

  #getInput(eventIndex: number): [Piece, InputLog] {
    return this.#getInputs()[eventIndex] as [Piece, InputLog];
  }

  #getInputs(): [Piece, InputLog][] {
    this.#inputs ??= this.slice.groups.flatMap((group) => group.logs.map((log): [Piece, InputLog] => [group, log]));
    return this.#inputs;
  }
}
