import { expect, test } from './ide.ts';
import { requests, StoreScreen } from './store-screen.ts';

test('an import stores nothing of a file whose last line cannot be decoded', async ({ ide }) => {
  const stores = new StoreScreen(ide);
  await stores.createLogstore();
  await stores.importFile('mixed.jsonl', Buffer.from(`${requests(20_000).trimEnd()}\n{"a":"caf\xe9"}\n`, 'latin1'));
  await expect(stores.imports).toContainText('Nothing was stored. Line 20001 has bytes that are not valid utf-8');

  await stores.importFile('valid.jsonl', requests(1500));
  await expect(stores.results).toContainText('1–100 of 1,500');
});
