export { type Batch, FORMATS, type Format, InputError, type InputOptions, type Notice } from './batch.ts';
export type { PathCheckpoint } from './checkpoint.ts';
export { checkEncoding } from './encoding-errors.ts';
export { type FileBatch, follow } from './follow.ts';
export { parseBatch } from './parse.ts';
export { readBatches } from './read.ts';
export type { FollowOptions } from './tailed-set.ts';
