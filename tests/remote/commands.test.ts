import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { KEY, KEY_VARIABLES, sharedService } from '../service/serve.ts';
import { folderWith, jsonLines, sluice } from '../support/cli.ts';

const service = sharedService();
const EVENTS = `{"__time__":1772409600,"status":200,"note":"名\\u001b[2J"}
{"__time__":1772413200,"status":500,"note":"b"}
{"__time__":"noon","status":404}
`;

const useKey = () => Object.entries(KEY_VARIABLES).map(([name, value]) => vi.stubEnv(name, value));
afterEach(() => void vi.unstubAllEnvs());

describe('the store commands', () => {
  it('import into Local, query it and capture from it', () => {
    const folder = folderWith({ 'a.jsonl': EVENTS });
    const imported = sluice(folder, ['import', 'web/access', 'a.jsonl']);
    expect(imported.stderr).toMatch(
      /a\.jsonl: error: event 3 was not sent\. __time__ .*\n3 read = 2 stored \+ 1 refused\n$/,
    );
    expect(imported.status).toBe(1);

    expect(sluice(folder, ['query', 'web/access', '--limit', '1'])).toMatchObject({
      stdout: '__time__    status  note\n----------  ------  ---------\n1772409600  200     名\\x1b[2J\n',
      stderr: expect.stringContaining('Cut at 1 event.'),
      status: 0,
    });

    expect(sluice(folder, ['query', 'web/access', 'select count(*) as n from log']).stdout).toMatch(/^n\n-\n[1-9]\n$/);
    expect(sluice(folder, ['query', 'web/access', 'status:200 select note']).stderr).toContain('read as a search');
    expect(sluice(folder, ['query', 'web/access', '* | select statsu']).stderr).toContain('has the field "statsu"');

    const capture = ['capture', 'web/access', '--since', '2026-03-02T08:30+08:00', '--out', 'samples/late.jsonl'];
    expect(sluice(folder, capture).stderr).toBe('1 event captured\n');
    expect(jsonLines(readFileSync(path.join(folder, 'samples/late.jsonl'), 'utf8'))).toEqual([
      { __time__: '1772413200', __topic__: '', __source__: '', status: '500', note: 'b' },
    ]);
    expect(sluice(folder, capture)).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  });

  it('reach a service by its endpoint, or by a saved connection', () => {
    const folder = folderWith();
    useKey();
    const importing = ['import', 'web/lines', '--endpoint', service.url];
    expect(sluice(folder, importing, 'a\n')).toMatchObject({ status: 2, stderr: expect.stringContaining('--create') });
    expect(sluice(folder, [...importing, '--create'], 'a\nb\n').status).toBe(0);
    expect(sluice(folder, ['connection', 'add', 'staging', '--endpoint', service.url]).status).toBe(0);
    vi.unstubAllEnvs();

    const found = sluice(folder, ['query', 'web/lines', '* | SELECT count(*) AS n', '--to', 'staging', '--json']);
    expect(JSON.parse(found.stdout)).toMatchObject({ columns: ['n'], rows: [{ n: '2' }], cut: false });
    expect(sluice(folder, ['capture', 'web/lines', '--limit', '1', '--since', '1h', '--to', 'staging'])).toMatchObject({
      stdout: expect.stringContaining('"content":"a"'),
      stderr: 'Stopped at the limit of 1 event; more match.\n',
    });
    expect(sluice(folder, ['capture', 'web/absent', '--out', 'x.jsonl', '--to', 'staging']).status).toBe(2);
    expect(readdirSync(folder)).toEqual(['.home']);
    expect(existsSync(path.join(folder, '.home/data'))).toBe(false);

    const listed = sluice(folder, ['connection', 'list']).stdout;
    expect([listed.includes(service.url), listed.includes(KEY.secret)]).toEqual([true, false]);
    sluice(folder, ['connection', 'remove', 'staging']);
    expect(JSON.parse(sluice(folder, ['connection', 'list', '--json']).stdout)).toEqual([
      { name: 'Local', kind: 'local' },
    ]);
  });

  it.each([
    [['query', 'access'], 'PROJECT/LOGSTORE'],
    [['query', 'web/access', '--since', '2026-02-30'], 'A time is'],
    [['query', 'web/access', '--since', '1h', '--until', '2h'], 'earlier than'],
    [['query', 'web/access', '* | SELECT 1', '--limit', '5'], 'Use LIMIT'],
    [['query', 'web/access', '--to', 'nowhere'], 'The connections are: Local.'],
    [['import', 'web/access', 'absent.log'], 'no such file'],
    [['connection', 'add', 'staging'], '--endpoint, --region or --profile'],
  ])('refuse %j before starting Local', (args, message) => {
    const folder = folderWith();
    expect(sluice(folder, args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(readdirSync(folder)).toEqual([]);
  });
});
