import type { Command } from 'commander';
import type { LogstoreRef } from '../../engine/remote/index.ts';
import {
  addLogstoreArgument,
  addRangeOptions,
  type ConnectionOptions,
  countArgument,
  type RangeOptions,
  TIME_HELP,
} from './connection-options.ts';

export interface QueryOptions extends ConnectionOptions, RangeOptions {
  readonly limit?: number;
  readonly reverse?: boolean;
  readonly json?: boolean;
}

const EXAMPLES = `
${TIME_HELP}

Examples:
  sluice query web/access 'status >= 500 and method: POST' --since 1h
  sluice query web/access '* | SELECT status, count(*) AS n GROUP BY status ORDER BY n DESC'
  sluice query web/access timeout --reverse --limit 10 --json --to staging`;

export function addQueryCommand(program: Command): void {
  addRangeOptions(addLogstoreArgument(program.command('query')))
    .description('search a logstore, or run SQL on it')
    .argument('[query]', 'a search, "search | SQL", or SQL alone', '*')
    .option('--limit <count>', 'the most events that a search without SQL prints (default: 100)', countArgument)
    .option('--reverse', 'print the newest events first, in a search without SQL')
    .option('--json', 'print {columns, rows, hasSql, cut, complete} instead of a table')
    .addHelpText('after', EXAMPLES)
    .action(async (ref: LogstoreRef, query: string, options: QueryOptions) => {
      const { printQuery } = await import('./query-print.ts');
      process.exitCode = await printQuery(ref, query, options);
    });
}
