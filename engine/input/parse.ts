import { LogEvent } from '../runtime/event.ts';
import { Shape } from '../runtime/shape.ts';
import { type Batch, isBlank, lineEnd, lineFinder, type Notice, Notices, type Warn } from './batch.ts';
import { isJsonBlock, parseBlock } from './blocks.ts';
import { splitJsonSequence } from './json-sequence.ts';
import { ObjectParser } from './json-template.ts';
import { rowParser } from './table.ts';

const CONTENT = Shape.of(['content']);
const objects = new ObjectParser();

function contentEvent(record: string): LogEvent {
  return new LogEvent(CONTENT, [record]);
}

/** The parser returns a record's one event. For a record with none or several, it calls `visit` and returns undefined. */
function recordParser(
  batch: Batch,
  warn: Warn,
  visit: (event: LogEvent) => void,
): (record: string) => LogEvent | undefined {
  const parseNonObject = (record: string) => {
    warn('broken-json', 'Text that is not a JSON object was put in the field "content".');
    return contentEvent(batch.format === 'json' ? record.trimEnd() : record);
  };
  const parseJson = (record: string) => {
    const event = objects.parse(record);
    if (event) return event;
    const values = batch.format === 'json' ? undefined : splitJsonSequence(record);
    if (!values) return parseNonObject(record);
    for (const value of values) visit(objects.parse(value) ?? parseNonObject(value));
    return undefined;
  };
  if (batch.table) return rowParser(batch.table, warn);
  if (batch.format === 'kv') return (block) => (isJsonBlock(block) ? parseJson(block) : parseBlock(block, warn));
  return batch.format === 'lines' ? contentEvent : parseJson;
}

export function parseBatch(batch: Batch): { events: LogEvent[]; notices: Notice[] } {
  const events: LogEvent[] = [];
  const notices = visitEvents(batch, (event) => events.push(event));
  return { events, notices };
}

/** As `parseBatch`, without keeping the events. */
export function visitEvents(batch: Batch, visit: (event: LogEvent) => void): Notice[] {
  const { text, spans } = batch;
  const notices = new Notices();
  for (const notice of batch.notices) notices.add(notice);

  const lineOf = lineFinder(batch);
  let start = 0;
  const warn: Warn = (code, message, level = 'warning') =>
    notices.add({ level, code, message, line: lineOf(start), count: 1 });
  const parse = recordParser(batch, warn, visit);
  const read = (from: number, to: number) => {
    if (isBlank(text, from, to)) return;
    start = from;
    const event = parse(text.slice(from, to));
    if (event) visit(event);
  };

  if (spans) {
    for (let at = 0; at < spans.length; at += 2) read(spans[at] as number, spans[at + 1] as number);
  } else {
    for (let from = 0, to = 0; from < text.length; from = to + 1) {
      to = lineEnd(text, from);
      read(from, to);
    }
  }
  return notices.take();
}
