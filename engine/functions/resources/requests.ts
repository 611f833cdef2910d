// What the functions ask of live resources. Requests are plain data: equal ones share one connection and one copy.
import type { Value } from '../../python/values.ts';
import { type LiveResources, MissingResourceError } from '../../runtime/environment.ts';
import type { Outcome } from '../../runtime/outcome.ts';
import type { Table } from '../mapping/table.ts';
import type { RowRules } from './rows.ts';

/** In seconds. */
export interface Timing {
  /** 0 reads once. */
  readonly every: number;
  readonly firstRetry: number;
  readonly longestRetry: number;
}

/** A user and password, or a key's id and secret. Empty if not given. */
interface Login {
  readonly user: string;
  readonly secret: string;
}

interface KeyLogin extends Login {
  /** Empty unless the key is temporary (STS) credentials. */
  readonly securityToken: string;
}

export interface DatabaseRequest extends Login {
  readonly reader: 'res_rds_mysql';
  readonly connector: 'mysql' | 'pgsql';
  readonly address: string;
  readonly database: string;
  readonly useSsl: boolean;
  readonly from: { readonly table: string } | { readonly sql: string };
  /** The column by which later reads take only the changed rows. */
  readonly timeKey: string | null;
  readonly rules: RowRules;
  readonly timing: Timing;
}

export interface LogstoreRequest extends KeyLogin {
  readonly reader: 'res_log_logstore_pull';
  /** Empty for the job's own service. */
  readonly endpoint: string;
  readonly project: string;
  readonly logstore: string;
  readonly from: string;
  /** Null keeps reading. */
  readonly to: string | null;
  readonly rules: RowRules;
  readonly timing: Timing;
}

export interface ObjectRequest extends KeyLogin {
  readonly reader: 'res_oss_file';
  readonly endpoint: string;
  /** Empty to take it from `endpoint`. */
  readonly region: string;
  readonly bucket: string;
  readonly file: string;
  readonly timing: Timing;
}

export interface RedisRequest extends Login {
  readonly reader: 'e_redis_map';
  readonly host: string;
  readonly port: string;
  readonly db: string;
  readonly retries: number;
}

export type Request = DatabaseRequest | LogstoreRequest | ObjectRequest | RedisRequest;

export interface Keys {
  /** Null if there is no such key. Undefined if it has yet to be fetched, which the next `fetchKeys` does. */
  get(key: string): Value | undefined;
}

/** Why a call has no value while its table or object is still to be loaded. */
export const NOT_READ = 'it has not been read yet';

/** For checking a script as if its resources were live. */
export const NOTHING_READ: LiveResources = {
  read() {
    throw new MissingResourceError(NOT_READ);
  },
  fetchKeys: () => undefined,
};

/** The warning that marks an outcome as of no use: its event must run again once its keys are fetched. */
export const KEY_NOT_FETCHED = 'the key has yet to be fetched';

export const lacksKeys = ({ warnings }: Outcome): boolean =>
  warnings.some(({ message }) => message === `e_redis_map: ${KEY_NOT_FETCHED}`);

interface Answers {
  res_rds_mysql: Table;
  res_log_logstore_pull: Table;
  res_oss_file: Uint8Array;
  e_redis_map: Keys;
}

export function readLive<R extends Request>(live: LiveResources, request: R): Answers[R['reader']] {
  return live.read(request) as Answers[R['reader']];
}
