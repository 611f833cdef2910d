import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseDefinition } from './definition.ts';
import { applyForm, printDefinition, withTarget } from './edit-definition.ts';
import { definitionOf, formOf } from './form.ts';
import { faultsOf } from './form-faults.ts';

const FLOW = `# Owned by the shop team.
name: orders
kind: transformation
source: { project: shop, logstore: raw }   # the front end's

targets:                      # the first is the default
  # Everything.
  - { name: all, project: shop, logstore: orders }    # kept 30 days
  # For audit.
  - { name: large, project: audit, logstore: large, auth: { role: "acs:ram::42:role/writer" } }
range: { from: 2026-01-01T00:00:00Z }
parameters:
  zone: '007'   # padded
  password: { secret: db }
fixtures:
  res_rds_mysql: { plans: fixtures/plans.csv }
`;

const BLOCK = `kind: transformation
name: orders
description: >
  Folded over
  two lines.
source:
    project: shop
    logstore: raw
targets:
- name: all  # first
  project: shop
  logstore: orders
- name: large
  project: audit
  logstore: large
`;

const ALIASED = `kind: transformation
name: orders
source: { project: &home shop, logstore: raw }
targets:
  - { name: all, project: *home, logstore: a, auth: &writer { role: "acs:ram::42:role/writer" } }
  - { name: large, project: *home, logstore: b, auth: *writer }
`;

const SQL = `kind: scheduled-sql
name: minutes
source: { project: shop, logstore: raw }
destination: { project: shop, logstore: minutes }
schedule:
  every: 1m   # as the dashboard
  immediately: false
window: { from: "@m-1m", to: "@m" }
range: {}
write:
  mode: log2metric
  metricKeys:
    - errors  # 5xx only
    - bytes
resourcePool: default
`;

const read = (text) => parseDefinition(text, 'job.yml');

function edit(text, change) {
  const form = formOf(read(text));
  change(form);
  return applyForm(text, form);
}

describe('applyForm', () => {
  it.each(Object.entries({ FLOW, BLOCK, ALIASED, SQL }))('leaves an unedited %s file as it is', (_name, text) => {
    expect(edit(text, () => {})).toBe(text);
  });

  it.each(Object.entries({ FLOW, BLOCK, ALIASED }))(
    'changes one value of a %s file and nothing else',
    (_name, text) => {
      expect(edit(text, (form) => (form.name = 'sales'))).toBe(text.replace('name: orders', 'name: sales'));
    },
  );

  it('moves a target with its comments', () => {
    const lines = FLOW.split('\n');
    const moved = [...lines.slice(0, 6), ...lines.slice(8, 10), ...lines.slice(6, 8), ...lines.slice(10)];
    expect(edit(FLOW, (form) => form.targets.reverse())).toBe(moved.join('\n'));
  });

  it('renames a parameter in its place', () => {
    expect(edit(FLOW, (form) => (form.parameters[0].key = 'area'))).toContain(
      "parameters:\n  area: '007' # padded\n  password:",
    );
  });

  it('keeps an anchor that the edit does not touch', () => {
    expect(edit(ALIASED, (form) => (form.targets[1].project = 'audit'))).toContain('auth: *writer');
  });

  it('does not change an alias with its anchor', () => {
    expect(read(edit(ALIASED, (form) => (form.source.project = 'new'))).targets[0].project).toBe('shop');
  });

  it('changes a schedule, and keeps defaults that are written out elsewhere', () => {
    const text = edit(SQL, (form) => Object.assign(form.schedule, { every: '5m', delay: ' 30s ' }));
    expect(text).toContain('every: 5m # as the dashboard');
    expect(read(text)).toEqual({ ...read(SQL), schedule: { every: '5m', delay: '30s' } });
  });

  it('writes cron in place of the interval', () => {
    const text = edit(SQL, (form) => Object.assign(form.schedule, { by: 'cron', cron: '*/5 * * * *' }));
    expect(read(text).schedule).toEqual({ cron: '*/5 * * * *' });
  });

  it('keeps the comments in a list of names', () => {
    expect(edit(SQL, (form) => (form.write.metricKeys = 'errors, slow'))).toBe(SQL.replace('- bytes', '- slow'));
  });

  it.each([
    ['log2log', undefined],
    ['metric2metric', { mode: 'metric2metric' }],
  ])('drops the keys that %s does not use', (mode, write) => {
    expect(read(edit(SQL, (form) => (form.write.mode = mode))).write).toEqual(write);
  });

  it('adds a range, and fixtures by function', () => {
    const text = edit(BLOCK, (form) => {
      form.range.to = '2027-01-01';
      form.fixtures = ['a', 'b'].map((name) => ({ reader: 'res_oss_file', name, file: `${name}.csv` }));
    });
    expect(text).toBe(`${BLOCK}range: { to: 2027-01-01 }\nfixtures:\n  res_oss_file: { a: a.csv, b: b.csv }\n`);
  });

  it('writes a line break between braces', () => {
    const form = formOf(read(FLOW));
    form.parameters[1].value = ':\na';
    expect(read(applyForm(FLOW, form)).parameters.password).toEqual({ secret: ':\na' });
  });

  it('writes a blank in place of folded text', () => {
    expect(read(applyForm(BLOCK, { ...formOf(read(BLOCK)), description: ' ' })).description).toBe(' ');
  });

  it('writes any form so that it reads back the same', async () => {
    const text = fc.oneof(
      fc.string({ unit: fc.constantFrom(...'a0 :#-"\'\n{},&*|中') }),
      fc.constantFrom('null', '007'),
    );
    await fc.assert(
      fc.property(
        fc.constantFrom(FLOW, BLOCK, ALIASED),
        fc.shuffledSubarray([0, 1, 2], { minLength: 1 }),
        fc.array(
          fc.record({ key: text, value: text, secret: fc.boolean(), origin: fc.constantFrom('zone', undefined) }),
          { maxLength: 2 },
        ),
        text,
        text,
        (file, order, parameters, description, name) => {
          const form = formOf(read(file));
          const rows = [...form.targets, { ...form.source, name, endpoint: '', auth: 'key', identity: 'partner' }];
          Object.assign(form, { description, parameters, targets: order.map((at) => rows[at]) });
          fc.pre(Object.keys(faultsOf(form)).length === 0);
          expect(read(applyForm(file, form))).toEqual(definitionOf(form, read(file)));
        },
      ),
    );
  });
});

it('prints any parameter so that it reads back the same', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a :#"\n\t|') }), (separator) => {
      const definition = { ...read(FLOW), parameters: { separator } };
      expect(read(printDefinition(definition))).toEqual(definition);
    }),
    { examples: [[' \n']] },
  );
});

describe('withTarget', () => {
  it('adds a line like the others', () => {
    expect(withTarget(FLOW, 'errors')).toBe(
      FLOW.replace('range:', '  - { name: errors, project: shop, logstore: errors }\nrange:'),
    );
  });

  it('adds a block to blocks', () => {
    expect(withTarget(BLOCK, 'errors')).toBe(`${BLOCK}- name: errors\n  project: shop\n  logstore: errors\n`);
  });

  it('does not write to the source', () => {
    expect(read(withTarget(FLOW, 'raw')).targets[2].logstore).toBe('raw-out');
  });

  it('refuses a 21st target', () => {
    expect(() => [...'abcdefghijklmnopqrs'].reduce(withTarget, FLOW)).toThrow('Cannot add "s"');
  });
});

describe('faultsOf', () => {
  it.each([
    ['source.logstore', (form) => (form.source.logstore = ' ')],
    ['targets.1.name', (form) => (form.targets[1].name = 'all')],
    ['targets.1.identity', (form) => (form.targets[1].identity = 'writer')],
    ['targets', (form) => (form.targets = [])],
    ['parameters.1.key', (form) => (form.parameters[1].key = 'zone')],
    ['parameters.1.value', (form) => (form.parameters[1].value = '')],
  ])('names %s', (field, change) => {
    const form = formOf(read(FLOW));
    change(form);
    expect(Object.keys(faultsOf(form))).toEqual([field]);
  });
});
