import { defineFunction } from '../../runtime/define.ts';
import { p } from '../../runtime/params.ts';
import { type Type, t, wrongType } from '../../runtime/types.ts';
import { nameList } from '../csv-params.ts';
import type { Table } from '../mapping/table.ts';
import { renamings } from '../renaming.ts';
import { compileQuery } from '../search/query.ts';
import { fixtureTable } from './contents.ts';
import { credential, firstRetry, longestRetry, seconds, securityToken, setting, textOf, timingOf } from './params.ts';
import { readLive } from './requests.ts';
import { type RowRules, RowSet } from './rows.ts';

const FIELDS_DOC = 'The columns to take, each with its new name if it has one.';

/** Checked, and kept as text. */
const rowQuery: Type<string> = t.pattern('query', undefined, (text) => {
  compileQuery(text);
  return text;
});
const rowFilters = {
  fetch_include_data: p.optional(rowQuery, 'Keeps only the rows of which this query is true.'),
  fetch_exclude_data: p.optional(rowQuery, 'Then leaves out the rows of which this query is true.'),
};

function shaped({ columns, rows }: Table, rules: RowRules): Table {
  const set = new RowSet(rules);
  set.add(columns, rows);
  return set.table();
}

export const tableSourceFunctions = [
  defineFunction({
    name: 'res_rds_mysql',
    doc: 'Gives a table from a MySQL or PostgreSQL database. Offline, the rows come from the fixture named after `table`, or after the text of `sql`.',
    params: {
      address: p.required(setting, 'The host, or `host:port`.'),
      username: p.required(setting, 'The user.'),
      password: p.required(credential, "The user's password."),
      database: p.required(setting, 'The database.'),
      table: p.optional(t.string, 'The table to read.'),
      sql: p.optional(t.string, 'A SELECT to run, in place of `table` and `fields`.'),
      fields: p.optional(renamings(), FIELDS_DOC),
      ...rowFilters,
      refresh_interval: seconds(0, 'Seconds between reads; 0 reads once.'),
      base_retry_back_off: firstRetry,
      max_retry_back_off: longestRetry,
      primary_keys: p.optional(nameList, 'The columns that identify a row.', { aliases: ['primary_key'] }),
      use_ssl: p.default(t.bool, false, 'Encrypt the connection.'),
      update_time_key: p.optional(
        t.string,
        'With `primary_keys`, an ever-increasing column, by which later reads take only the changed rows.',
      ),
      deleted_flag_key: p.optional(t.string, 'With `update_time_key`, a column that marks a row as removed.'),
      connector: p.default(t.oneOf(['mysql', 'pgsql']), 'mysql', 'The kind of database.'),
    },
    returns: 'table',
    examples: [
      {
        source:
          'res_rds_mysql("db.example.com", "reader", "${password}", "crm", table="plans", fields=["id", ("name", "plan")])',
        resources: { res_rds_mysql: { plans: 'id,name,price\n1,free,0\n2,team,20\n' } },
        gives: '<table of 2 rows: id, plan>',
      },
    ],
    run(args, { environment }) {
      const name = args.sql ?? args.table;
      if (name === null) throw wrongType('"table" or "sql"', name);
      const timeKey = args.primary_keys && args.update_time_key;
      const rules: RowRules = {
        of: 'database',
        fields: args.sql === null && args.fields?.length ? args.fields : null,
        include: args.fetch_include_data,
        exclude: args.fetch_exclude_data,
        keys: timeKey ? args.primary_keys : null,
        deletedFlag: timeKey ? args.deleted_flag_key : null,
      };
      if (!environment.live) return shaped(fixtureTable(environment, 'res_rds_mysql', name), rules);
      return readLive(environment.live, {
        reader: 'res_rds_mysql',
        connector: args.connector,
        address: textOf(args.address),
        user: textOf(args.username),
        secret: textOf(args.password),
        database: textOf(args.database),
        useSsl: args.use_ssl,
        from: args.sql === null ? { table: name } : { sql: name },
        timeKey,
        rules,
        timing: timingOf(args.refresh_interval, args),
      });
    },
  }),

  defineFunction({
    name: 'res_log_logstore_pull',
    doc: "Gives a table made of another logstore's logs. Offline, the logs come from the fixture named after `logstore`, whatever the times.",
    params: {
      endpoint: p.required(setting, "The service's endpoint. On Sluice, an empty one is the job's own service."),
      ak_id: p.required(setting, "The access key's id."),
      ak_secret: p.required(credential, "The access key's secret."),
      project: p.required(setting, 'The project.'),
      logstore: p.required(t.string, 'The logstore.'),
      fields: p.required(renamings(), `${FIELDS_DOC} A field that a log lacks is empty.`),
      from_time: p.default(setting, 'begin', 'The receive time to start from.'),
      to_time: p.default(setting, 'end', 'The receive time to stop at; None keeps reading.'),
      ...rowFilters,
      primary_keys: p.optional(nameList, 'The columns that identify a row; a later log replaces it.', {
        aliases: ['primary_key'],
      }),
      upsert_data: p.optional(
        rowQuery,
        'With `primary_keys`, only logs of which this query is true add or replace a row.',
      ),
      delete_data: p.optional(rowQuery, 'With `primary_keys`, a log of which this query is true removes its row.'),
      max_retry_back_off: longestRetry,
      fetch_interval: seconds(2, 'Seconds between reads while it keeps reading.'),
      base_retry_back_off: firstRetry,
      security_token: securityToken,
    },
    returns: 'table',
    examples: [
      {
        source:
          'res_log_logstore_pull("${endpoint}", "${id}", "${secret}", "ops", "hosts", ["host", "rack"], primary_keys="host")',
        resources: { res_log_logstore_pull: { hosts: '{"host": "a", "rack": 1}\n{"host": "a", "rack": 2}\n' } },
        gives: '<table of 1 rows: host, rack>',
      },
    ],
    run(args, { environment }) {
      const { logstore } = args;
      const rules: RowRules = {
        of: 'logstore',
        fields: args.fields,
        include: args.fetch_include_data,
        exclude: args.fetch_exclude_data,
        keys: args.primary_keys,
        upsert: args.upsert_data,
        remove: args.delete_data,
      };
      if (!environment.live) return shaped(fixtureTable(environment, 'res_log_logstore_pull', logstore), rules);
      return readLive(environment.live, {
        reader: 'res_log_logstore_pull',
        endpoint: textOf(args.endpoint),
        user: textOf(args.ak_id),
        secret: textOf(args.ak_secret),
        securityToken: textOf(args.security_token),
        project: textOf(args.project),
        logstore,
        from: textOf(args.from_time),
        to: args.to_time === null ? null : textOf(args.to_time),
        rules,
        timing: timingOf(args.to_time === null ? Math.max(1, args.fetch_interval) : 0, args),
      });
    },
  }),
];
