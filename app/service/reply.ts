import { ApiError, type ApiErrorCode, COMPRESSIONS, compress } from '../../engine/protocol/index.ts';
import { QueryError, type QueryErrorCode } from '../../engine/query/index.ts';
import { StoreError, type StoreErrorCode } from '../../engine/store/index.ts';
import type { Reply } from './operation.ts';

/** Those that are left out are the service's own faults. */
const STORE_CODES: Partial<Record<StoreErrorCode, ApiErrorCode>> = {
  'project-exists': 'ProjectAlreadyExist',
  'project-missing': 'ProjectNotExist',
  'logstore-exists': 'LogStoreAlreadyExist',
  'logstore-missing': 'LogStoreNotExist',
  'shard-missing': 'ShardNotExist',
  invalid: 'ParameterInvalid',
  busy: 'ServerBusy',
  closed: 'ServerBusy',
  'disk-full': 'DiskFull',
  damaged: 'InternalServerError',
};

/** A timeout is no 5xx, on which SDKs would run the query again and again. */
const QUERY_CODES: Record<QueryErrorCode, ApiErrorCode> = {
  syntax: 'InvalidQueryString',
  unsupported: 'InvalidQueryString',
  invalid: 'ParameterInvalid',
  failed: 'ParameterInvalid',
  limit: 'QueryTooLarge',
  timeout: 'ParameterInvalid',
  cancelled: 'ServerBusy',
};

/** What the caller is told. Of a fault in the service, only its log has the details. */
export function refusalFor(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof QueryError) return new ApiError(QUERY_CODES[error.code], error.message);
  const code = error instanceof StoreError && STORE_CODES[error.code];
  if (code) return new ApiError(code, error.message);
  return new ApiError('InternalServerError', "The service failed. Its log has the cause, under this request's id.");
}

export async function encodeReply({ body, headers, compressible }: Reply, acceptEncoding = '') {
  const isJson = body !== undefined && !Buffer.isBuffer(body);
  const raw = Buffer.isBuffer(body) ? body : Buffer.from(isJson ? JSON.stringify(body) : '');
  const accepted = acceptEncoding.split(',').map((name) => name.trim());
  const compression = compressible && raw.length > 0 && COMPRESSIONS.find((name) => accepted.includes(name));
  const bytes = compression ? await compress(compression, raw) : raw;
  return {
    bytes,
    headers: {
      ...(isJson && { 'content-type': 'application/json' }),
      ...(compressible && { 'x-log-bodyrawsize': raw.length }),
      ...(compression && { 'x-log-compresstype': compression }),
      ...headers,
      'content-length': bytes.length,
    },
  };
}
