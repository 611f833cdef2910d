import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluated } from '../../../tests/support/preview.ts';
import { runRules } from '../../../tests/support/rules.ts';
import { lint } from '../../language/lint/index.ts';
import { nginxParser } from './nginx.ts';
import { logFormatsIn } from './nginx-config.ts';

const ACCESS = '192.0.2.1 - - [06/May/2024:07:08:09 +0000] "GET /a HTTP/1.1" 200 5 "-" "curl/8"';

async function parsed(format, line) {
  const [{ fields }] = await runRules(
    nginxParser(format, 'content'),
    { content: line },
    { parameters: new Map([['p', '!']]) },
  );
  const { content: _, ...gained } = fields;
  return gained;
}

describe('a log_format', () => {
  it.each([
    ['in pieces, with comments', `log_format main '$a - ' # it's first\n  '"$b"';`, [['main', 'default', '$a - "$b"']]],
    ['with an escape mode', 'log_format j escape=json "$a\\t\\"$b\\"";', [['j', 'json', '$a\t"$b"']]],
    ['without quotes', 'log_format x ${a}ms|$b;', [['x', 'default', '${a}ms|$b']]],
    ['with # and ; in quotes', "log_format x '$a#;$b'", [['x', 'default', '$a#;$b']]],
    [
      'among other directives',
      "http {\n # log_format old '$z';\n log_format a '$a';\n server { listen 80; }\n log_format b '$b';\n}",
      [
        ['a', 'default', '$a'],
        ['b', 'default', '$b'],
      ],
    ],
    ['as its pieces alone', "'$a ' '$b';", [['pasted', 'default', '$a $b']]],
    ['as bare text', '"$a" $b', [['pasted', 'default', '"$a" $b']]],
  ])('is read %s', (_, config, expected) => {
    expect(logFormatsIn(config).map(({ name, escape: mode, format }) => [name, mode, format])).toEqual(expected);
  });

  it.each([
    ["log_format a '$a", /never closed/],
    ["log_format a escape=xml '$a';", /default, json or none/],
    [ACCESS, /no variable/],
    ["# log_format a '$a';", /commented out/],
  ])('%s is refused', (config, message) => {
    expect(() => logFormatsIn(config)).toThrow(message);
  });

  it.each([
    [
      '$upstream_addr $upstream_status $status',
      'a:1, b:2 : c:3 502, 504 : 200 200',
      { upstream_addr: 'a:1, b:2 : c:3', upstream_status: '502, 504 : 200', status: '200' },
    ],
    [
      '$scheme://$host$uri$is_args$args',
      'http://example.com/a?b=1',
      { scheme: 'http', host: 'example.com', uri: '/a', is_args: '?', args: 'b=1' },
    ],
    [
      '$request $http_user_agent $status',
      'GET / HTTP/1.1 a b 200',
      { request: 'GET / HTTP/1.1', http_user_agent: 'a b', status: '200' },
    ],
    ['$host$request_uri $status', '- 400', { request_uri: '-', status: '400' }],
    ['${request_time}s $Pid $pid $1', '0.1s 7 7 x', { request_time: '0.1', pid: '7', nginx_1: 'x' }],
    [`escape=json '"$a" "$b"'`, String.raw`"x\" \"y" "z\\"`, { a: String.raw`x\" \"y`, b: String.raw`z\\` }],
    [`escape=json '{"ua":"$http_user_agent","n":$status}'`, String.raw`{"ua":"a\"b","n":200}`, { ua: 'a"b', n: '200' }],
  ])('%s parses its line', async (config, line, expected) => {
    expect(await parsed(logFormatsIn(config)[0], line)).toEqual(expected);
  });

  it('takes any text between its variables literally', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'"\'\\*?.|()[]{}^+#&~- \té😀'), minLength: 1, maxLength: 40 });
    await fc.assert(
      fc.property(text, text, text, async (a, b, c) => {
        const format = { escape: 'default', format: `${a}\${one}${b}\${two}${c}` };
        expect(await parsed(format, `${a}1${b}2${c}`)).toEqual({ one: '1', two: '2' });
        expect(await parsed(format, `x${a}1${b}2${c}`)).toEqual({});
      }),
    );
  });
});

describe('the suggestions', () => {
  const suggest = async (events, config = '') => (await evaluated('', events)).suggestParsers(config);

  it.each([
    ['log_format combined', ACCESS],
    ['Access log, combined', `${ACCESS} 0.1`],
    ['Access log, common', ACCESS.replace(/ "-".*/, '')],
    ['Apache error log', '[Mon May 06 07:08:09 2024] [error] [client 192.0.2.1] No such file'],
    ['nginx error log', '2024/05/06 07:08:09 [error] 7#7: *1 open() failed'],
    ['Syslog', '<13>May  6 07:08:09 web1 sshd[71]: Accepted key'],
    ['Syslog with ISO times', '2024-05-06T07:08:09.1+00:00 web1 cron[7]: ran'],
    ['Container log (CRI)', '2024-05-06T07:08:09.1Z stdout F ready'],
    ['Time, level, thread, logger', '2024-05-06 07:08:09,123 INFO [main] a.B - up'],
    ['Time, thread, level, logger', '2024-05-06 07:08:09.123 [pool 1] WARN  a.B - slow'],
    ['Time, level, message', '2024-05-06 07:08:09 ERROR db: down'],
    ['Time, message', '[2024-05-06 07:08:09] up'],
    ['Level, message', 'WARNING:root:low'],
  ])('put first %s, in script that lint accepts', async (title, line) => {
    const [best] = (await suggest([line, 'noise'])).parsers;
    expect(best).toMatchObject({ title, matched: 1, tried: 2 });
    expect(await lint(best.script)).toEqual([]);
  });

  it('offer combined by default, and say that they tried a part', async () => {
    const { parsers, events, isWhole } = await suggest(Array(1001).fill(ACCESS));
    const combined = parsers.find(({ kind }) => kind === 'nginx');
    expect([events, isWhole, combined.matched, combined.example[4]]).toEqual([1000, false, 1000, ['status', '200']]);
    expect(await lint(combined.script)).toEqual([]);
  });

  it('put a pasted format first, even one that misses', async () => {
    expect((await suggest([ACCESS], '$status!')).parsers[0]).toMatchObject({ kind: 'nginx', matched: 0 });
  });

  it('parse the longest field of a structured sample', async () => {
    expect(await suggest([{ pod: 'a', log: ACCESS }])).toMatchObject({ field: 'log', isStructured: true });
  });
});
