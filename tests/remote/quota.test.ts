import { expect, it } from 'vitest';
import { standIn } from './support.ts';

it.each(['ReadQuotaExceed', 'ShardReadQuotaExceed'])('a read that is refused with %s is retried', async (errorCode) => {
  const { client, requests } = await standIn(({ number, reply }) =>
    number < 3 ? reply(403, { errorCode, errorMessage: 'Quota exceeded.' }) : reply(200, { cursor: 'MA==' }),
  );
  expect(await client.jobs.cursor({ project: 'web', logstore: 'raw' }, 0, 'begin')).toBe('MA==');
  expect(requests).toHaveLength(3);
});
