import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseRoleArn, resourceArn } from './arn.ts';
import { leastPolicy, leastTrust, permissionsFor } from './needs.ts';
import { allowing, fitsPattern, judge, trusts } from './policy.ts';

describe('a pattern', () => {
  it('matches as a regular expression would', async () => {
    const textOf = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
    await fc.assert(
      fc.property(textOf('aAb*?'), textOf('abB*'), (pattern, text) => {
        const regex = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'i');
        expect(fitsPattern(pattern, text)).toBe(regex.test(text));
      }),
      { numRuns: 2000 },
    );
  });

  it('with many stars ends on a long text', () => {
    expect(fitsPattern(`${'*a'.repeat(50)}b`, 'a'.repeat(10_000))).toBe(false);
  });
});

describe('policies', () => {
  const deny = { Version: '1', Statement: [{ Effect: 'Deny', Action: ['log:Delete*'], Resource: ['*/secret'] }] };
  it.each([
    ['log:GetIndex', 'a/secret', 'allowed'],
    ['log:DeleteIndex', 'a/open', 'allowed'],
    ['log:DeleteIndex', 'a/secret', 'denied'],
    ['LOG:deleteindex', 'a/SECRET', 'denied'],
    ['log:GetIndex', 'b/open', 'unmentioned'],
    ['ram:PassRole', 'a/open', 'unmentioned'],
  ])('%s on %s is %s, in either order', (action, arn, verdict) => {
    const policies = [allowing(['log:*'], ['a/*']), deny];
    expect([judge(policies, action, arn), judge(policies.toReversed(), action, arn)]).toEqual([verdict, verdict]);
  });
});

describe.each(['transformation-source', 'sql-source', 'destination'])('the least policy for a %s', (use) => {
  const policy = leastPolicy([{ use, project: 'web', logstore: 'access' }]);
  const verdicts = (used) =>
    new Set(
      permissionsFor({ use, project: 'web', logstore: 'access', ...used }).map(({ action, resource }) =>
        judge([policy], action, resourceArn(resource, 'local', '7')),
      ),
    );

  it('passes every check', () => expect(verdicts({})).toEqual(new Set(['allowed'])));

  it.each([
    { logstore: 'access2' },
    { project: 'web2' },
    { use: use === 'destination' ? 'transformation-source' : 'destination' },
  ])('passes none for %j', (other) => expect(verdicts(other)).toEqual(new Set(['unmentioned'])));
});

it('the least policy for several destinations is one statement', () => {
  const uses = ['a', 'b', 'a'].map((logstore) => ({ use: 'destination', project: 'web', logstore }));
  expect(leastPolicy(uses)).toEqual(
    allowing(
      ['log:Post*', 'log:BatchPost*'],
      ['acs:log:*:*:project/web/logstore/a', 'acs:log:*:*:project/web/logstore/b'],
    ),
  );
});

it.each(['1', '2', '12'])("the least trust of account 1's role for account %s admits no other", (job) => {
  expect(['1', '2', '12'].filter((account) => trusts(leastTrust('1', job), '1', account))).toEqual([job]);
});

it('a Deny in a trust wins', () => {
  const [allow] = leastTrust('1', '2').Statement;
  expect(trusts({ Version: '1', Statement: [allow, { ...allow, Effect: 'Deny' }] }, '1', '2')).toBe(false);
});

it.each([
  ['acs:ram::42:role/AliyunLogETLRole', { account: '42', name: 'aliyunlogetlrole' }],
  ['acs:ram::*:role/writer', undefined],
  ['acs:ram::42:role/*', undefined],
  ['acs:ram::42:user/writer', undefined],
  ['acs:ram::42:role/writer\n', undefined],
])('the ARN %j', (text, role) => expect(parseRoleArn(text)).toEqual(role));
