import type { LogEvent } from '../runtime/event.ts';
import { type Batch, InputError, lineFinder } from './batch.ts';
import { parseBatch } from './parse.ts';

const SURROGATE_ESCAPE = /\\u[dD][89a-fA-F]/;
/** An escaped backslash, a surrogate pair, or a lone surrogate, which is captured. */
const JSON_ESCAPE = /\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))/gi;

/** Storing the input would replace some of its text with U+FFFD. */
export class EncodingError extends InputError {}

export const LONE_SURROGATE_REASON =
  'has a \\u escape of a lone surrogate, which is not a character in any --encoding. To store the JSON as text, pass --format lines.';

export function getUndecodableReason({ encoding }: Batch): string {
  return `has bytes that are not valid ${encoding}. Name the input's encoding with --encoding, such as gbk or windows-1252.`;
}

/** A cheap test that is true for every batch with an event that `hasLoneSurrogate`. */
export function mayHaveLoneSurrogate({ format, table, text }: Batch): boolean {
  return format !== 'lines' && !table && SURROGATE_ESCAPE.test(text);
}

export function hasLoneSurrogate(event: LogEvent): boolean {
  return event.entries().some(([name, value]) => !name.isWellFormed() || !value.isWellFormed());
}

/** Throws an `EncodingError` if the batch had undecodable bytes or has a lone surrogate. */
export function assertStorable(batch: Batch): void {
  const notice = batch.notices.find(({ code }) => code === 'undecodable-bytes');
  if (notice) throw new EncodingError(`Line ${notice.line} ${getUndecodableReason(batch)}`);
  if (!mayHaveLoneSurrogate(batch)) return;
  const loneEscape = batch.text.matchAll(JSON_ESCAPE).find((match) => match[1]);
  // An escape inside a nested value, or outside JSON, stays text.
  if (loneEscape && parseBatch(batch).events.some(hasLoneSurrogate))
    throw new EncodingError(`Line ${lineFinder(batch)(loneEscape.index)} ${LONE_SURROGATE_REASON}`);
}

/** Reads an input ahead of its import, and throws its first `EncodingError`. The import reports any other error. */
export async function checkEncoding(batches: AsyncIterable<Batch>, signal?: AbortSignal): Promise<void> {
  try {
    for await (const batch of batches) {
      if (signal?.aborted) return;
      assertStorable(batch);
    }
  } catch (error) {
    if (error instanceof EncodingError) throw new EncodingError(`Nothing was stored. ${error.message}`);
  }
}
