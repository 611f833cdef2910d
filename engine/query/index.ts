export { QueryError, type QueryErrorCode } from './errors.ts';
export { SQL_FUNCTIONS } from './function-list.ts';
export { histogram } from './histogram.ts';
export { hasEvents, runQuery } from './run.ts';
export { splitQuery } from './split.ts';
export type * from './types.ts';
