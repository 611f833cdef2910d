import { setImmediate } from 'node:timers/promises';
import type { LogEvent } from '../../runtime/event.ts';
import type { ChunkCounts, Evaluation } from '../evaluation.ts';
import type { Result } from '../results.ts';
import { View } from '../view.ts';
import { BYTE_ORDER_MARK, CsvColumns } from './csv.ts';
import type { ExportFormat, ExportPiece, ExportPlan, ExportRequest } from './types.ts';

const PIECE_CHARACTERS = 2 ** 18;
const LONGEST_STEM = 50;

/** A failed event gets its reason and line as two more fields, under names that it does not have yet. */
function exported({ event, failure }: Result): LogEvent {
  if (!failure) return event;
  const marked = event.clone();
  for (const [wanted, value] of Object.entries({ __error__: failure.message, __error_line__: `${failure.line}` })) {
    let name = wanted;
    for (let number = 2; marked.getNamed(name) !== undefined; number++) name = `${wanted}${number}`;
    marked.setNamed(name, value);
  }
  return marked;
}

async function* eventsOf(view: View, chunks: readonly ChunkCounts[]): AsyncGenerator<LogEvent[]> {
  const { tab } = view.selection;
  for (const counts of chunks) {
    if (tab !== undefined && !counts.rows.get(tab)) continue;
    yield (await view.select(counts)).map(exported);
    await setImmediate();
  }
}

/** CSV goes through the events twice, as its first line names the columns of all of them. */
async function* piecesOf(
  batches: () => AsyncIterable<LogEvent[]>,
  format: ExportFormat,
): AsyncGenerator<ExportPiece, undefined> {
  const columns = format === 'csv' ? new CsvColumns() : undefined;
  let events = 0;
  if (columns) {
    yield { text: BYTE_ORDER_MARK, events };
    for await (const batch of batches()) {
      for (const event of batch) columns.add(event);
      yield { text: '', events };
    }
    yield { text: columns.header(), events };
  }
  for await (const batch of batches()) {
    let text = '';
    for (const event of batch) {
      text += columns ? columns.row(event) : `${event.toJson()}\n`;
      events++;
      if (text.length < PIECE_CHARACTERS) continue;
      yield { text, events };
      text = '';
    }
    yield { text, events };
  }
}

/** A tab's name may come from data. */
function stemOf(name: string): string {
  const plain = name.replace(/[^\p{L}\p{N}_-]+/gu, '-').replace(/^-+/, '');
  return Array.from(plain).slice(0, LONGEST_STEM).join('') || 'events';
}

/** The exports under way. Each keeps to the evaluation that it began on, as far as that had got, whatever is edited. */
export class Exports {
  readonly #open = new Map<string, AsyncGenerator<ExportPiece, undefined>>();

  open(id: string, evaluation: Evaluation | undefined, request: ExportRequest): ExportPlan {
    const { selection, format, isStoppedReplay = false, isOutdated = false } = request;
    if (!evaluation) throw new Error('There is no preview to export.');
    const { status, sample, tabs, ledger } = evaluation.summary();
    const view = new View(evaluation, selection);
    const chunks = [...evaluation.chunks];
    this.#open.set(
      id,
      piecesOf(() => eventsOf(view, chunks), format),
    );
    const isWhole =
      status === 'done' && sample.complete && !sample.forgotten && sample.error === undefined && !isStoppedReplay;
    const { tab, ...filters } = selection;
    const stem = stemOf(tabs.find((each) => each.id === tab)?.name ?? 'all');
    const marks = `${Object.values(filters).some(Boolean) ? '-filtered' : ''}${isWhole ? '' : '-partial'}${isOutdated ? '-outdated' : ''}`;
    return { fileName: `${stem}${marks}.${format}`, evaluated: ledger.read, isWhole, isOutdated };
  }

  /** Undefined at the end. */
  async read(id: string): Promise<ExportPiece | undefined> {
    return (await this.#open.get(id)?.next())?.value;
  }

  close(id: string): void {
    this.#open.delete(id);
  }
}
