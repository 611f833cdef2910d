import type { Script } from '../../language/check/tree.ts';
import type { EtlDefinition } from '../../protocol/jobs.ts';
import type { LiveScript } from '../../resources/index.ts';
import { ProblemTally } from '../../runner/problems.ts';
import type { LogEvent } from '../../runtime/event.ts';
import { emptyLedger, enterOutcome, type Ledger } from '../../runtime/ledger.ts';
import type { Outcome, Problem } from '../../runtime/outcome.ts';
import { type PackedLogs, unpackLogs } from '../../store/packed-logs.ts';
import type { LogGroup } from '../../store/types.ts';
import { nowInSeconds } from '../clock.ts';
import { maskerFor } from '../secrets.ts';
import { AddressResolver } from './addresses.ts';
import { EventMaker } from './events.ts';
import { Outputs, type PackedOutputs } from './outputs.ts';

/** Events are made some at a time: few enough to die young, and enough to be worth a start of the watchdog. */
const CHUNK = 2048;
/** A batch takes no more events after this time, so that slow rules make progress. */
const MAX_BATCH_MILLISECONDS = 1000;
const MOST_REASON_LENGTH = 1000;

/** A reason holds no secret. Its line is absent if no rule is to blame. */
export interface Reason {
  reason: string;
  line?: number | undefined;
}

/** What became of the first `ledger.read` events of a batch. Events are counted from 0. */
export interface Transformed {
  ledger: Ledger;
  outputs: PackedOutputs;
  /** An estimate of the memory that delivering `outputs` takes. */
  byteCount: number;
  /** For each event, how many of its pieces and copies the rules dropped. */
  droppedCounts: number[];
  failures: (Reason & { event: number })[];
  /** Each kind once, with how often each event had it. An event that failed has none. */
  warnings: (Reason & { countByEvent: Map<number, number> })[];
  /** As in `AddressResolver`. */
  computedLine?: number | undefined;
}

/** A group, as it crosses to the rules' process. */
export type Input = Omit<LogGroup, 'logs'> & { logs: PackedLogs };

function* chunksOf(groups: readonly Input[]): Generator<LogEvent[]> {
  const maker = new EventMaker();
  let chunk: LogEvent[] = [];
  for (const group of groups) {
    for (const log of unpackLogs(group.logs)) {
      if (chunk.push(maker.eventOf(group, log)) < CHUNK) continue;
      yield chunk;
      chunk = [];
    }
  }
  if (chunk.length > 0) yield chunk;
}

/** Runs packed groups through a job's rules. */
export class Transformer {
  readonly #mask: (text: string) => string;
  /** The script is compiled again whenever a resource changes. */
  readonly #resolvers = new WeakMap<Script, AddressResolver>();
  private readonly definition: EtlDefinition;
  private readonly script: LiveScript;

  constructor(definition: EtlDefinition, script: LiveScript) {
    this.definition = definition;
    this.script = script;
    this.#mask = maskerFor(definition);
  }

  /** Takes at least one event, and no more once the outputs take `maxBytes`. Rejects if a resource cannot be read. */
  async run(groups: readonly Input[], maxBytes: number): Promise<Transformed> {
    const resolver = await this.#getResolver();
    const outputs = new Outputs(resolver);
    const droppedCounts: number[] = [];
    const ledger = emptyLedger();
    const failures: Transformed['failures'] = [];
    const warnings = new Map<string, Transformed['warnings'][number]>();
    const kinds = new ProblemTally();
    const lastStart = performance.now() + MAX_BATCH_MILLISECONDS;

    const enter = (outcome: Outcome, now: number): void => {
      const event = ledger.read;
      const refusal = outputs.add(event, outcome.deliveries, now);
      const failure = refusal ? { message: `No logstore takes one of its outputs. ${refusal}` } : outcome.failure;
      droppedCounts.push(outcome.dropped.length);
      if (failure) {
        failures.push({ ...this.#reasonOf(failure), event });
        ledger.read++;
        ledger.failed++;
        return;
      }
      for (const warning of outcome.warnings) {
        const key = kinds.keyOf(warning);
        kinds.add(warning, 1);
        const entry = warnings.get(key) ?? { ...this.#reasonOf(warning), countByEvent: new Map<number, number>() };
        entry.countByEvent.set(event, (entry.countByEvent.get(event) ?? 0) + 1);
        warnings.set(key, entry);
      }
      enterOutcome(ledger, outcome);
    };

    batch: for (const chunk of chunksOf(groups)) {
      for (let events = chunk; events.length > 0;) {
        const outcomes = await this.script.run(events, true);
        const now = nowInSeconds();
        for (const outcome of outcomes) {
          enter(outcome, now);
          if (outputs.byteCount >= maxBytes) break batch;
        }
        if (performance.now() > lastStart) break batch;
        events = events.slice(outcomes.length);
      }
    }
    return {
      ledger,
      outputs: outputs.pack(),
      byteCount: outputs.byteCount,
      droppedCounts,
      failures,
      warnings: [...warnings.values()],
      computedLine: resolver.computedLine,
    };
  }

  async #getResolver(): Promise<AddressResolver> {
    const { script } = await this.script.getAnalysis();
    const resolver = this.#resolvers.get(script) ?? new AddressResolver(script, this.definition.configuration.sinks);
    this.#resolvers.set(script, resolver);
    return resolver;
  }

  #reasonOf({ message, line }: Pick<Problem, 'message'> & Partial<Problem>): Reason {
    return { reason: this.#mask(message.slice(0, MOST_REASON_LENGTH)), line };
  }
}
