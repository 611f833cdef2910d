import { expect, it } from 'vitest';
import { maskerFor } from './secrets.ts';

const masked = (token: string, text: string) =>
  maskerFor({
    type: 'ETL',
    configuration: { script: '', parameters: { token }, sinks: [{ accessKeySecret: 'Kx81Lm0pQz' }] },
  })(text);

it.each([
  ['a whole value', 'hunter2!x', "bad 'hunter2!x' here", "bad '******' here"],
  ['a value at the start', 'hunter2!x', 'hunter2!x is bad', '****** is bad'],
  ['a value that was cut', 'abcdefghijklmnop', "bad 'abcdefgh…", "bad '******…"],
  ['a short value, as a word', 'pw1', "bad 'pw1', not pw12", "bad '******', not pw12"],
  ['a short value that is no word', '!#%', "bad '!#%'", "bad '******'"],
  ['a value with escapes', 'a\\b"c\'d', 'bad a\\\\b\\"c\'d', 'bad ******'],
  ['a member of a value in JSON', '{"password": "k9$z"}', "bad 'k9$z'", "bad '******'"],
  ['a key', 'other', 'Kx81Lm0pQz', '******'],
])('hides %s', (_, token, text, expected) => {
  expect(masked(token, text)).toBe(expected);
});

const VALUE = 'tenant-logs-0123';

function isMasked(configuration: object): boolean {
  const definition = { type: 'ETL', configuration: { script: '', sinks: [], ...configuration } };
  return !maskerFor(definition)(`Cannot use "${VALUE}".`).includes('tenant');
}

it.each([
  'password',
  'db_passwd',
  'dbPassword',
  'DB_PASS',
  'mysql.pwd',
  'ak_secret',
  'accessKeySecret',
  'apikey',
  'aes-key',
  'key2',
  'accessToken',
  'salt',
  '数据库密码',
])('masks the parameter %s, because of its name', (name) => {
  expect(isMasked({ parameters: { [name]: VALUE } })).toBe(true);
  expect(isMasked({ parameters: { [name]: VALUE }, openParameters: [name] })).toBe(true);
});

it.each(['prefix', 'logstore', 'primary_keys', 'hashKey', 'access_key_id', 'author', 'bypass', 'tokenizer', 'task'])(
  'masks the parameter %s only if job.yml declares it secret',
  (name) => {
    const job = { script: `e_output(logstore="\${${name}}")`, parameters: { [name]: VALUE } };
    expect(isMasked(job)).toBe(false);
    expect(isMasked({ ...job, openParameters: [name] })).toBe(false);
    expect(isMasked({ ...job, openParameters: [] })).toBe(true);
  },
);

it.each([
  'e_table_map(res_rds_mysql("db", "user", "${p}", "shop", table="t"), "a", "b")',
  'e_table_map(res_rds_mysql(address="db", password=res_local("p")), "a", "b")',
  'e_set("a", res_oss_file("oss", "id", ak_key="${p}"))',
  'e_redis_map("a", "b", "redis", password="${p}")',
  'e_set("a", aes_encrypt(v("a"), base64_decoding("${p}")))',
  'e_set("a", aes_decrypt(v("a"), key=dct_get(res_local("p"), "k")))',
  'e_set("k", "${p}")\ne_set("a", jwt_encoding(v("a"), v("k")))',
  'e_set("a", aes_encrypt(v("a"), "${p}"))\nnot a statement (',
])('masks a parameter that is passed as a password or key: %s', (script) => {
  expect(isMasked({ script, parameters: { p: VALUE } })).toBe(true);
});

it('masks a password that is written in the script, and no other argument', () => {
  expect(isMasked({ script: `e_set("a", aes_encrypt(v("a"), "${VALUE}"))` })).toBe(true);
  expect(isMasked({ script: `e_set("a", aes_encrypt("${VALUE}", v("${VALUE}")))` })).toBe(false);
  expect(isMasked({ script: 'res_rds_mysql("${p}", "user", "x", "shop")', parameters: { p: VALUE } })).toBe(false);
});

it('masks only the password in a parameter that is JSON or a URL', () => {
  expect(isMasked({ parameters: { db: JSON.stringify({ host: 'db', password: VALUE }) } })).toBe(true);
  expect(isMasked({ parameters: { db: JSON.stringify({ host: VALUE, password: 'hunter2' }) } })).toBe(false);
  expect(isMasked({ parameters: { db: `mysql://user:${VALUE}@db/shop` } })).toBe(true);
  expect(isMasked({ parameters: { db: `mysql://user:hunter2@${VALUE}/shop` } })).toBe(false);
});
