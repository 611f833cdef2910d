import { splitQuery } from '../../engine/query/split.ts';
import type { Answer, LogstoreRef } from '../../engine/remote/index.ts';
import { figure } from '../../engine/runner/figure.ts';
import { withClient } from './connection-client.ts';
import { rangeOf } from './connection-options.ts';
import { EXIT } from './exit.ts';
import type { QueryOptions } from './query.ts';
import { table } from './query-table.ts';

function tableOf({ columns, rows, hasSql }: Answer): string {
  const cell = (row: Answer['rows'][number], name: string) => (Object.hasOwn(row, name) ? (row[name] ?? '') : '');
  const isNoise = (name: string) => !hasSql && /^__(topic|source)__$/.test(name) && rows.every((row) => !row[name]);
  const shown = columns.filter((name) => !isNoise(name));
  return table(
    shown,
    rows.map((row) => shown.map((name) => cell(row, name))),
  );
}

function summary({ rows, hasSql, cut }: Answer): string {
  const count = `${figure(rows.length)} ${hasSql ? 'row' : 'event'}${rows.length === 1 ? '' : 's'}`;
  if (!cut) return count;
  return `Cut at ${count}. ${hasSql ? 'Add a LIMIT to get more.' : 'More match: raise --limit, or use sluice capture.'}`;
}

/** Does `sluice query`, and gives its exit status. */
export async function printQuery(ref: LogstoreRef, query: string, options: QueryOptions): Promise<number> {
  const { limit, reverse, json } = options;
  if ((limit || reverse) && splitQuery(query).sql !== undefined)
    throw new Error('--limit and --reverse are for a search without SQL. Use LIMIT and ORDER BY.');
  const request = { ...ref, ...rangeOf(options), query, limit, reverse };
  const answer = await withClient(options, (client, signal) => client.query(request, signal));
  if (json) console.log(JSON.stringify(answer));
  else if (answer.rows.length > 0) console.log(tableOf(answer));
  if (!json || answer.cut) console.error(summary(answer));
  if (!answer.hasSql && answer.rows.length === 0 && /(^|\s)select\s/i.test(query))
    console.error("It was read as a search. SQL goes after a search and a pipe, as in '* | select count(*)'.");
  for (const name of answer.missingFields ?? []) console.error(`No event in the range has the field "${name}".`);
  if (answer.complete) return EXIT.done;
  console.error('The service searched only a part of the events. Narrow the time range.');
  return EXIT.faults;
}
