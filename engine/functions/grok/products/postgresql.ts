import type { GrokFamily } from '../family.ts';

/** The values of `log_line_prefix = '%t %u %c %p'`. */
const LINE_PREFIX = ['%{DATESTAMP:timestamp} %{TZ}', '%{DATA:user_id}', '%{GREEDYDATA:connection_id}', '%{POSINT:pid}'];

export const POSTGRESQL: GrokFamily = {
  POSTGRESQL: ['A line prefix of time, zone, user, connection and process ID', LINE_PREFIX.join(' ')],
};
