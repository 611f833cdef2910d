import { expect, it } from 'vitest';
import { runRules } from '../../../tests/support/rules.ts';

const RULES = 'e_table_map(res_rds_mysql("h", "u", "", "d", table="t"), "id", "plan")';
const planIn = async (t: string | Buffer) =>
  (await runRules(RULES, { id: '2' }, { resources: { res_rds_mysql: { t } } }))[0]?.fields.plan;

it.each([
  'id,plan\n2,"a,b"',
  'id;plan\r\n2;a,b\r\n',
  'id\tplan\n2\ta,b',
  '\nid|plan|"x,y"\n2|a,b',
  'id, plan\n2, "a,b"',
  '\ufeff[{"id": 2, "plan": "a,b"}]',
  ' id ,plan \n2,"a,b"',
  'sep=;\nid;plan\n2;a,b',
  'Plans,\n,\nid,plan,\n2,"a,b",\n,,\n',
  'id,plan\r2,"a,b"\r',
  '{"id": 1}{"id": 2,\n "plan": "a,b"}',
  Buffer.from('\ufeffid\tplan\r\n2\ta,b\r\n', 'utf16le'),
])('reads the table %j', async (table) => expect(await planIn(table)).toBe('a,b'));

it('reads a header with a path as a column name', async () =>
  expect(await planIn('sku,id,plan,/a\nx,2,pro,/b\n')).toBe('pro'));

it.each(['id,plan\n1,"free\n2,pro\n', 'id,plan\n1,"free\n2,pro\n3,"team"\n'])(
  'refuses a quote that would swallow rows: %j',
  (table) => expect(planIn(table)).rejects.toThrow('quote on line 2'),
);

it.each([
  [Buffer.from('id,plan\n2,caf\xe9\n', 'latin1'), /line 2 is not valid UTF-8.*"encoding"/],
  ['1,free\n2,pro\n', /line 1 looks like data; expected a header row/],
  ['id,plan\n2,a,b\n', /more cells/],
  ['[{"id": 2},', /no closing bracket/],
])('refuses the table %j', (table, message) => expect(planIn(table)).rejects.toThrow(message));
