import type { LogGroup } from '../../protocol/shapes.ts';
import { emptyLedger } from '../../runtime/ledger.ts';
import { packedLogsOf } from '../../store/packed-logs.ts';
import { type Slice, sizeOf, split } from './slice.ts';
import type { Input, Transformed } from './transformer.ts';

/** Each search for the event that kills a process costs a death, so it narrows down fast. */
const PARTS_AFTER_DEATH = 32;

const POISON: Transformed = {
  ledger: { ...emptyLedger(), read: 1, failed: 1 },
  outputs: { addresses: [], runs: [] },
  byteCount: 0,
  droppedCounts: [0],
  failures: [{ event: 0, reason: "The rules' process ran out of memory, or hung, on this event alone." }],
  warnings: [],
};

/** Resolves to undefined if the rules' process died of the events, or hung. */
type Transform = (pack: () => Input[]) => Promise<Transformed | undefined>;

function inputOf(group: LogGroup): Input {
  const { topic, source, tags } = group;
  return { topic, source, tags, logs: packedLogsOf(group) };
}

/** Runs a slice through the rules, in as many parts as that takes. An event that kills their process fails alone. */
export async function* transformAll(slice: Slice, transform: Transform): AsyncGenerator<[Slice, Transformed]> {
  let most = Infinity;
  for (let rest = slice; rest.groups.length > 0;) {
    const [sent, unsent] = split(rest, most);
    const size = sizeOf(sent);
    const run = () => transform(() => sent.groups.map(inputOf));
    // The process may have been ended from outside, so one event is given a second chance.
    const result = (await run()) ?? (size === 1 ? ((await run()) ?? POISON) : undefined);
    if (result) {
      const [done, others] = split(rest, result.ledger.read);
      yield [done, result];
      rest = others;
      // Slow rules take only the first events, so sending them many more is wasted work.
      most = 2 * result.ledger.read;
      continue;
    }
    for (let suspects = sent; suspects.groups.length > 0;) {
      const [part, others] = split(suspects, Math.ceil(size / PARTS_AFTER_DEATH));
      yield* transformAll(part, transform);
      suspects = others;
    }
    rest = unsent;
  }
}
