import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { type BudgetAccount, MAX_BLOCKED_BYTES, MAX_PENDING_BYTES, OutputBudget } from './output-budget.ts';

/** Requests one batch of `byteCount` on each of `count` accounts. `produced` lists the accounts that got theirs. */
function requestBatches(count: number, byteCount: number, signal = new AbortController().signal) {
  const budget = new OutputBudget();
  const produced: BudgetAccount[] = [];
  const requests = Array.from({ length: count }, async () => {
    const account = budget.openAccount();
    await account.produce(signal, async () => ({ byteCount }));
    produced.push(account);
  });
  return { produced, requests };
}

it('transforms no batch while the undelivered outputs are at the limit', async () => {
  const { produced } = requestBatches(10, MAX_PENDING_BYTES / 2);
  await setImmediate();
  expect(produced).toHaveLength(2);
  produced[0].release(MAX_PENDING_BYTES / 2);
  produced[1].close();
  await setImmediate();
  expect(produced).toHaveLength(4);
});

it('lets other shards continue while some are blocked, up to a limit', async () => {
  const { produced } = requestBatches(10, MAX_PENDING_BYTES);
  for (let round = 0; round < 10; round++) {
    await setImmediate();
    for (const account of produced) account.block();
  }
  expect(produced).toHaveLength(MAX_BLOCKED_BYTES / MAX_PENDING_BYTES + 1);
});

it('rejects a waiting request when its signal aborts', async () => {
  const controller = new AbortController();
  const { requests } = requestBatches(2, MAX_PENDING_BYTES, controller.signal);
  await requests[0];
  controller.abort();
  await expect(requests[1]).rejects.toMatchObject({ name: 'AbortError' });
});
