import type { LogEvent } from '../../runtime/event.ts';
import type { Evaluation } from '../evaluation.ts';
import { Scan } from '../scan.ts';
import type { FieldOccurrences } from './types.ts';

function addNames(names: Set<string>, event: LogEvent): void {
  for (const name of event.names) names.add(name);
}

/** Collects every field name of the input and of each target. Unlike `FieldCensus`, it omits no name. */
export class FieldNameIndex {
  readonly scan: Scan;
  readonly #inputNames = new Set<string>();
  readonly #namesByTarget = new Map<string, Set<string>>();

  constructor(evaluation: Evaluation) {
    const { replayer, tabs } = evaluation;
    const program = replayer.program();
    this.scan = new Scan(evaluation, async ({ chunk }, signal) => {
      const events = chunk.events().slice(0, chunk.count);
      for (const event of events) addNames(this.#inputNames, event);
      for (const { deliveries, failure } of await replayer.run(program, events, chunk.first, signal)) {
        for (const { destination, event } of failure ? [] : deliveries) {
          addNames(
            this.#namesByTarget.getOrInsertComputed(tabs.of(destination).name, () => new Set()),
            event,
          );
        }
      }
    });
  }

  async find(name: string): Promise<FieldOccurrences> {
    const coverage = await this.scan.advance();
    const targets = [...this.#namesByTarget].flatMap(([target, names]) => (names.has(name) ? target : []));
    return { ...coverage, isInInput: this.#inputNames.has(name), targets };
  }
}
