import type { EventSelector, RetentionClaim } from '../retention.ts';
import { type EncodedRecord, encodeRecord, KEEP_FOR_EVER } from '../rules.ts';
import type { LogstoreRef, TimeRange } from '../types.ts';
import type { LogstoreState } from './contents.ts';
import { type Expired, eventsTable, keys } from './format.ts';
import type { Owner } from './owner.ts';
import { enterRecords, recordStatements } from './records.ts';
import { putRecords, type Writer } from './writer.ts';

const DAY_SECONDS = 86_400;

export type ListClaims = (ref: LogstoreRef) => Promise<RetentionClaim[]>;

function formatSelector({ start, receiveTime, logTime }: EventSelector): string {
  const formatRange = (column: string, range: TimeRange | undefined) =>
    range ? `${column} >= ${range.from} AND ${column} < ${range.to}` : 'true';
  const position = start
    ? `shard = ${start.shard} AND cursor >= ${start.cursor} AND (cursor > ${start.cursor} OR position >= ${start.skip})`
    : 'true';
  return `${position} AND ${formatRange('receive_time', receiveTime)} AND ${formatRange('time', logTime)}`;
}

const formatAnyOf = (conditions: readonly string[]) => `(${conditions.join(' OR ') || 'false'})`;

/** Removes a prefix of each shard, so that its cursors have no gaps. */
async function expireLogstore(owner: Owner, writer: Writer, state: LogstoreState, listClaims: ListClaims) {
  const { id, logstore, ends, receiveTime } = state;
  const { connection } = writer;
  if (logstore.retentionDays === KEEP_FOR_EVER) return;
  const oldRows = `FROM ${eventsTable(id)} WHERE receive_time < ${owner.now() - logstore.retentionDays * DAY_SECONDS}`;
  const hasRows = async (rows: string) => (await connection.rows(`SELECT 1 ${rows} LIMIT 1`)).length > 0;
  if (!(await hasRows(oldRows))) return;

  const claims = await listClaims(logstore);
  const claimed = claims.flatMap(({ isBlocking, unread }) => (isBlocking ? unread.map(formatSelector) : []));
  const firstClaimed = await connection.rows<[number, bigint]>(
    `SELECT shard, min(cursor) ${oldRows} AND ${formatAnyOf(claimed)} GROUP BY shard`,
  );
  const retained = firstClaimed.map(([shard, cursor]) => `shard = ${shard} AND cursor >= ${cursor}`);
  const expiredRows = `${oldRows} AND NOT ${formatAnyOf(retained)}`;
  if (!(await hasRows(expiredRows))) return;

  const losses: EncodedRecord[] = [];
  for (const claim of claims) {
    if (claim.isBlocking) continue;
    const unreadRows = `${expiredRows} AND ${formatAnyOf(claim.unread.map(formatSelector))}`;
    const eventCount = Number((await connection.rows<[bigint]>(`SELECT count(*) ${unreadRows}`))[0]?.[0]);
    if (eventCount > 0) losses.push(encodeRecord(await claim.recordLoss(eventCount)));
  }
  const expired: Expired = { ends, receiveTime };
  await writer.commit([
    `DELETE ${expiredRows}`,
    putRecords([[keys.expired(id), expired]]),
    ...recordStatements(losses),
  ]);
  enterRecords(writer, losses, owner);
  writer.compactSoon();
}

/** An error in one logstore does not keep the others from expiring. Rejects with the first. */
export function expireAll(owner: Owner, listClaims: ListClaims): Promise<void> {
  return owner.change(async (writer) => {
    const errors: unknown[] = [];
    for (const state of writer.contents.logstores())
      await expireLogstore(owner, writer, state, listClaims).catch((error: unknown) => errors.push(error));
    if (errors.length > 0) throw errors[0];
  });
}
