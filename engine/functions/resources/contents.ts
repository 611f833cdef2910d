import { type Batch, InputError, type InputOptions, type NoticeCode, sliceRecords } from '../../input/batch.ts';
import { Decoder } from '../../input/decode.ts';
import { parseBatch } from '../../input/parse.ts';
import { Reader } from '../../input/reader.ts';
import { columnNames } from '../../input/table.ts';
import { messageOf, PyError } from '../../python/errors.ts';
import { storedText } from '../../python/text.ts';
import type { Dict } from '../../python/values.ts';
import type { Environment } from '../../runtime/environment.ts';
import { t } from '../../runtime/types.ts';
import { Table, tableOf } from '../mapping/table.ts';
import { type FixtureReader, fixtureOf } from './fixture.ts';

const ENCODING_HINT = 'Save it as UTF-8, or put {"encoding": "gbk"}, with its encoding, in .NAME.sluice.json beside it';

/** A fixture has nowhere to show a warning, so each one that means a wrong or missing row is an error. */
const NOTICE_ERRORS: Partial<Record<NoticeCode, (line: number) => string>> = {
  'undecodable-bytes': (line) => `line ${line} is not valid UTF-8. ${ENCODING_HINT}`,
  'stray-quote': (line) => `the quote on line ${line} is not closed at the end of its cell`,
  'no-header': (line) => `line ${line} looks like data; expected a header row`,
  'unclosed-array': () => 'the JSON array has no closing bracket',
};

/** Runs the reader of input files over a whole fixture. */
function readFixtureBatches(contents: string | Uint8Array, name: string, options: InputOptions = {}) {
  const reader = new Reader(name, options);
  const batches = [...reader.write(Buffer.from(contents)), ...reader.end()];
  return { batches, layout: reader.layout };
}

function parseFixtureBatches(batches: readonly Batch[]) {
  return batches.flatMap((batch) => {
    const { events, notices } = parseBatch(batch);
    for (const { level, code, line, message } of notices) {
      const reason = level === 'error' ? `line ${line}: ${message}` : NOTICE_ERRORS[code]?.(line);
      if (reason) throw new PyError(reason);
    }
    return events;
  });
}

/** Returns the top-level objects, and the items of top-level arrays. */
function readObjects(contents: string | Uint8Array): Dict[] {
  const { batches } = readFixtureBatches(contents, 'fixture.json', { format: 'json' });
  parseFixtureBatches(batches);
  return sliceRecords(batches).map(t.dict.convert);
}

function readTable(contents: string | Uint8Array): Table {
  const withHeader = readFixtureBatches(contents, 'fixture.csv', { header: true });
  // A lookup must have a header, so a first row that begins with a name is one, whatever its other cells are.
  const startsWithName = /^[\p{L}_]/u.test(withHeader.layout?.table?.header[0] ?? '_');
  const { batches, layout } = startsWithName ? withHeader : readFixtureBatches(contents, 'fixture.csv');
  if (layout?.format === 'json' || layout?.format === 'jsonl') {
    const records = readObjects(contents);
    const columns = [...new Set(records.flatMap((record) => [...record.keys()]))];
    const rows = records.map((record) => columns.map((column) => storedText(record.get(column) ?? '')));
    return new Table(columns.map(String), rows, false);
  }
  const events = parseFixtureBatches(batches);
  const header = layout?.table?.header ?? [];
  const columns = columnNames(header, header.findLastIndex(Boolean) + 1);
  const columnSet = new Set(columns);
  // `tableOf` refuses a row with cells past the header.
  const rows = events.map((event) => [
    ...columns.map((column) => event.getNamed(column) ?? ''),
    ...event.values.filter((_, index) => !columnSet.has(event.names[index] as string)),
  ]);
  return tableOf(columns, rows, false);
}

function readFixture<T>(
  environment: Environment,
  reader: FixtureReader,
  name: string,
  read: (contents: string | Uint8Array) => T,
): T {
  const contents = fixtureOf(environment, reader, name);
  try {
    return read(contents);
  } catch (error) {
    if (!(error instanceof PyError || error instanceof InputError)) throw error;
    const reason = messageOf(error).replace(/Read it with --encoding (\S+)\.$/, (_, encoding: string) =>
      ENCODING_HINT.replace('gbk', encoding),
    );
    throw new PyError(`the fixture for "${name}" cannot be read: ${reason}`);
  }
}

/** A table's fixture is CSV with a header, or JSON objects in any layout that an input file may have. */
export function fixtureTable(environment: Environment, reader: FixtureReader, name: string): Table {
  return readFixture(environment, reader, name, readTable);
}

/** A fixture of keys and values is one JSON object. */
export function fixtureDict(environment: Environment, reader: FixtureReader, name: string): Dict {
  return readFixture(environment, reader, name, (contents) => {
    // One object may be larger than the reader's limit for a record, so only the reader's decoder is used.
    const bytes = Buffer.from(contents);
    const { text, faults } = new Decoder(bytes, 'utf-8').decode(bytes, true);
    if (faults > 0) throw new PyError(`it is not valid UTF-8. ${ENCODING_HINT}`);
    return t.dict.convert(text);
  });
}
