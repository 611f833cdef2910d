import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { parseAccessFile } from './file-format.ts';

const SECRET = 'Zq7xKw9pLm3vRt5yHn8b';
const FILE = `hosts: [db.example.com]
accounts:
  - id: 007
    keys:
      - id: user1
        secret: ${SECRET}
        policies:
          - Version: 1
            Statement:
              - Effect: Allow
                Action: log:Get*
                Resource: acs:log:*:*:project/web
    roles:
      - name: writer
        policies: []
        trust:
          Statement:
            - Effect: Allow
              Action: sts:AssumeRole
              Principal: { Service: log.aliyuncs.com }
`;
const parse = (text) => parseAccessFile(text, 'access.yml', { id: 'root', secret: 'root-secret' });
const faultOf = (text) => {
  try {
    return void parse(text);
  } catch (error) {
    return error.message;
  }
};

afterEach(() => vi.unstubAllEnvs());

it('keeps the root key, and gives each account its default role', () => {
  const { keys, roles } = parse(FILE);
  expect([...keys].map(([id, { account, secret }]) => [id, account, secret])).toEqual([
    ['root', '0', 'root-secret'],
    ['user1', '007', SECRET],
  ]);
  expect([...roles.keys()]).toEqual([
    'acs:ram::0:role/aliyunlogetlrole',
    'acs:ram::007:role/aliyunlogetlrole',
    'acs:ram::007:role/writer',
  ]);
});

it('reads the sample, with secrets from the environment', () => {
  for (const name of ['WEB_ADMIN', 'WEB_PUBLISHER', 'AUDIT_ADMIN']) vi.stubEnv(`${name}_SECRET`, name + SECRET);
  const { keys } = parse(readFileSync('docs/access.sample.yml', 'utf8'));
  expect(keys.get('audit-admin')).toMatchObject({ account: '42', secret: `AUDIT_ADMIN${SECRET}` });
});

it.each([
  ['db.example.com', 'http://db.example.com', '1: hosts: expected a name or address'],
  ['id: 007', 'id: web', "3: id: an account's id is"],
  ['id: user1', 'id: root', '5: id: another key, or the root key'],
  [SECRET, 'short', '6: secret: a secret has at least 16'],
  [SECRET, '{ env: SLUICE_UNSET }', '6: secret: the environment variable SLUICE_UNSET: it is not set'],
  ['Version: 1', 'Version: 2', '8: Version: expected "1"'],
  ['Effect: Allow', 'Effect: deny', '10: Effect: expected Allow or Deny'],
  ['log:Get*', 'GetIndex', '11: Action: expected one action'],
  ['log:Get*', 'log:GetIndex, log:ListShards', '11: Action: expected one action'],
  ['log:Get*', '[]', '11: Action: expected at least one'],
  ['log:Get*', '*', '11: this is not valid YAML'],
  ['Action: log', 'NotAction: log', '11: Statement: Sluice does not enforce NotAction'],
  ['project/web', 'project/web\n                Condition: {}', '13: Statement: Sluice does not enforce Condition'],
  ['acs:log:*:*:project/web', 'project/web', '12: Resource: expected * or one ARN'],
  ['acs:log:*:', 'acs:log:cn-hangzhou:', '12: Resource: this never applies'],
  ['acs:log:*:', 'acs:log:cn-*:', '12: Resource: this never applies'],
  ['    roles:', '    rolls:', '13: accounts: the members allowed here are id, keys, roles'],
  ['    roles:', '    roles:\n      - { name: Writer, policies: [] }', '15: name: two roles'],
  ['    roles:', '  - id: 007\n    roles:', '13: id: two accounts'],
  ['Service: log.aliyuncs.com', 'Service: "*"', '20: Service: expected log.aliyuncs.com or'],
  ['Service: log', 'RAM: log', '20: Principal: Sluice does not enforce RAM'],
])('%j changed to %j is a fault at %s', (old, changed, fault) => {
  expect(faultOf(FILE.replace(old, changed))).toContain(`access.yml:${fault}`);
});

it('no fault quotes a secret, whatever is typed around it', async () => {
  const slip = fc.string({ unit: fc.constantFrom(...'*&!|>%@`"\'\\{}[],:#?- \n\t'), maxLength: 3 });
  const places = fc.constantFrom(`secret: ${SECRET}`, SECRET, 'log:Get*', 'user1', 'db.example.com', 'hosts');
  await fc.assert(
    fc.property(places, slip, slip, (place, before, after) => {
      expect(faultOf(FILE.replace(place, () => before + SECRET + after)) ?? '').not.toContain(SECRET.slice(2, 8));
    }),
    { numRuns: 400 },
  );
});
