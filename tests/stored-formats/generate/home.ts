import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { restoreFixture, saveFixture, writeFileWithParents } from '../fixture-files.ts';
import { connectToIde } from '../ide-client.ts';
import { ADMIN_KEY, PARAMETER_SECRETS, SECURITY_TOKEN, WRITER_KEY } from '../shop.ts';
import { type Release, waitUntil } from './release.ts';

const job = 'orders';

async function useIde(release: Release, workspace: string): Promise<void> {
  const server = await release.startServer(['ide', workspace, '--no-open']);
  const { ide, close } = connectToIde(server.url);
  await ide.jobs.list.query();
  const { rules } = await ide.jobs.open.query({ job });
  const sample = { name: 'pasted.log', scratch: true };
  const { origin, hash } = new URL(server.url);
  const upload = { method: 'PUT', headers: { 'x-sluice-token': hash.slice(1) }, body: 'first line\nsecond line\n' };
  await fetch(`${origin}/samples?${new URLSearchParams({ job, name: sample.name })}`, upload);
  await ide.samples.setOptions.mutate({ job, sample, options: { encoding: 'gbk' } });
  await ide.rules.keepDraft.mutate({ job, rules: `${rules}# draft\n`, base: rules, opened: rules, writer: 'window-1' });
  await ide.rules.keepReplaced.mutate({ job, file: 'rules.sls', text: '# replaced\n' });
  await ide.preview.evaluate.mutate({ job, ticket: 1, rules, sample: { name: 'orders.jsonl', scratch: false } });
  const pin = { job, sample: 'orders.jsonl', version: '1', event: { input: 1, result: 0 } };
  await waitUntil(() =>
    ide.tests.pin.mutate(pin).then(
      () => true,
      () => false,
    ),
  );
  await ide.settings.keepAppearance.mutate({ theme: 'dark', layout: { main: { editor: 60, results: 40 } } });
  await ide.settings.keepPlace.mutate({ job, connection: 'staging', samples: { [job]: sample } });
  await close();
  await server.stop();
}

/** A SLUICE_HOME whose Local has the jobs `totals` and `signed` of `workspace-1`. `signed` was published twice. */
export async function generateHome(release: Release, fixture: string, directory: string): Promise<void> {
  const { runCommand, home } = release;
  const workspace = restoreFixture('workspace-1', directory);
  const keyVariables = { SLUICE_ACCESS_KEY_ID: ADMIN_KEY.id, SLUICE_ACCESS_KEY_SECRET: ADMIN_KEY.secret };
  runCommand(['connection', 'add', 'staging', '--endpoint', 'http://127.0.0.1:7420'], '', keyVariables);
  runCommand(['connection', 'add', 'cloud', '--region', 'cn-hangzhou', '--no-key']);
  runCommand(['connection', 'add', 'temporary', '--endpoint', 'http://127.0.0.1:7421'], '', {
    ...keyVariables,
    SLUICE_ACCESS_KEY_TOKEN: SECURITY_TOKEN,
  });
  const profile = {
    name: 'shop',
    mode: 'AK',
    region_id: 'cn-chengdu',
    access_key_id: ADMIN_KEY.id,
    access_key_secret: ADMIN_KEY.secret,
  };
  writeFileWithParents(path.join(home, '../.aliyun/config.json'), JSON.stringify({ profiles: [profile] }));
  runCommand(['connection', 'add', 'operations', '--profile', profile.name]);
  runCommand(['secret', 'set', 'db'], PARAMETER_SECRETS.current);
  runCommand(
    ['secret', 'key', 'partner', '--endpoint', 'cn-chengdu.log.aliyuncs.com'],
    `${WRITER_KEY.id}\n${WRITER_KEY.secret}\n`,
  );
  runCommand(['hosts', 'allow', '127.0.0.1:9']);
  const published = path.join(workspace, 'signed');
  runCommand(['publish', path.join(workspace, 'totals')]);
  const rules = readFileSync(path.join(published, 'rules.sls'));
  appendFileSync(path.join(published, 'rules.sls'), '# first version\n');
  runCommand(['publish', published]);
  writeFileSync(path.join(published, 'rules.sls'), rules);
  runCommand(['publish', published]);
  await useIde(release, workspace);
  saveFixture(home, fixture, workspace);
}
