import { describe, expect, it } from 'vitest';
import { applyFix, summarize } from '../../tests/support/findings.ts';
import { analyse } from '../language/analyse.ts';
import { lint } from '../language/lint/index.ts';
import { SampleLint } from '../language/lint/sample.ts';
import { Program } from '../language/program.ts';
import { Tracer } from '../language/tracer.ts';
import { type Fields, LogEvent } from '../runtime/event.ts';

const NOW = Date.UTC(2024, 4, 6, 7, 8, 9);

async function runEvent(source: string, input: Fields, now = NOW) {
  const analysis = await analyse(source, { now: () => now });
  const sampleLint = new SampleLint(analysis);
  const [{ deliveries, warnings, failure }] = new Program(analysis, sampleLint).runBatch([LogEvent.fromFields(input)]);
  expect(failure).toBeUndefined();
  return {
    fields: deliveries[0]?.event.toFields(),
    warnings,
    codes: warnings.map(({ code }) => code),
    findings: sampleLint.findings(),
  };
}

describe('parsing a time', () => {
  const runExpression = (expression: string, text: string) =>
    runEvent(`e_set("out", ${expression.replaceAll('$', 'v("t")')})`, { t: text });
  const CST_TIME = 'Tue Mar 03 09:15:02 CST 2020';

  it.each([
    'dt_parse($)',
    'dt_str($)',
    'dt_parsetimestamp($)',
    'dt_add($, days=1)',
    'dt_add("2020-01-01", dt1=$, dt2=$)',
    'dt_diff($, "2020-01-01")',
    'dt_diff("2020-01-01", $)',
    'dt_truncate($, "hour")',
    'dt_astimezone($, "Asia/Tokyo")',
    'dt_strftime(dt_parse($), "%s")',
  ])('%s warns of each assumption', async (expression) => {
    for (const [text, expected] of [
      ['Dec 31 23:59:58', ['missing-year']],
      ['23:59:58', ['missing-date']],
      ['March 2020', ['missing-day']],
      [CST_TIME, ['ignored-zone']],
      ['Mar 3 09:15 PST', ['missing-year', 'ignored-zone']],
      ['2020-03-03 09:15 GMT+8', ['inverted-offset']],
      ['2020-03-03T09:15:02Z', []],
      ['3 March 2020 09:15 UTC', []],
      ['3 March 2020 09:15 GMT+0', []],
      ['3 March 2020 09:15 +0800 (CST)', []],
      ['3/3/20', []],
      ['1583226902', []],
    ])
      expect((await runExpression(expression, text)).codes, text).toEqual(expected);
  });

  it.each([
    ['dt_parsetimestamp($)', 'Dec 31 23:59:58', '1735689598', 'missing-year'],
    ['dt_parsetimestamp($)', CST_TIME, '1583226902', 'ignored-zone'],
    ['dt_parsetimestamp("2020-03-03 09:15:02 CST")', '', '1583226902', 'ignored-zone'],
    ['dt_parsetimestamp($, tz="Asia/Tokyo")', CST_TIME, '1583194502', 'conflicting-zone'],
    ['dt_prop($, "weekdayname")', 'Dec 31', 'Tuesday', 'missing-year'],
    ['dt_str(dt_astimezone($, "Asia/Tokyo"), "%H")', CST_TIME, '18', 'ignored-zone'],
    ['dt_add($, year=2020)', '09:15', '2020-05-06 09:15:00', 'missing-date'],
    ['dt_strptime($, "%b %d %H:%M")', 'Dec 31 23:59', '1900-12-31 23:59:00', 'format-without-year'],
    ['dt_strptime($, "%H:%M %%Y")', '23:59 %Y', '1900-01-01 23:59:00', 'format-without-date'],
    ['dt_strptime($, "%a %b %d %X CST %Y")', CST_TIME, '2020-03-03 09:15:02', 'ignored-zone'],
    [
      'dt_str(dt_strptime($, "%Y %H %Z"), tz="Asia/Tokyo")',
      '2020 09 UTC',
      '2020-01-01 09:00:00+09:00',
      'ignored-utc-name',
    ],
  ])("%s on %j keeps the cloud's value and warns", async (expression, text, expected, code) => {
    expect(await runExpression(expression, text)).toMatchObject({ fields: { out: expected }, codes: [code] });
  });

  it.each([
    ['dt_parsetimestamp($, tz="Asia/Shanghai")', CST_TIME],
    ['dt_parsetimestamp($, tz="America/Chicago")', CST_TIME],
    ['dt_parsetimestamp($, tz="Asia/Singapore")', '2020-03-03 09:15 SGT'],
    ['dt_parsetimestamp($, tz="America/New_York")', '2020-07-03 09:15 ET'],
    ['dt_parsetimestamp(dt_parse($), tz="Asia/Shanghai")', CST_TIME],
    ['dt_parsetimestamp(dt_strptime($, "%a %b %d %X CST %Y"), tz="Asia/Shanghai")', CST_TIME],
    ['dt_astimezone($, "Asia/Shanghai", reset=True)', CST_TIME],
    ['dt_parsetimestamp(str_replace($, "GMT", ""))', '2020-03-03 09:15 GMT+8'],
    ['dt_totimestamp(dt_add($, year=2020))', 'Dec 31 23:59:58'],
    ['dt_totimestamp(dt_add(dt_strptime($, "%b %d"), year=dt_prop(dt_now(), "year")))', 'Dec 31'],
    ['dt_strftime(dt_strptime($, "%I:%M %p"), "%H:%M")', '9:15 PM'],
    ['dt_str($, "%m-%d %H:%M")', 'Dec 31 23:59:58 CST'],
    ['dt_prop($, "hour")', '23:59:58'],
    ['dt_strptime($, "%Y-%m")', '2020-03'],
    ['dt_strptime($, "%Y-%m-%dT%H %Z")', '2020-03-03T09 UTC'],
    ['dt_strptime($, "%y%m%d %z CST")', '200303 +0800 CST'],
  ])('%s on %j does not depend on an assumption', async (expression, text) => {
    expect((await runExpression(expression, text)).warnings).toEqual([]);
  });
});

describe('a key with an empty value', () => {
  it.each([
    ['e_kv("t")', 'in=eth0 out= src=192.0.2.4', 'src'],
    ['e_kv("t")', 'out= mac= src=192.0.2.4', 'mac'],
    ['e_kv("t")', 'out=\tmsg="a b"', 'msg'],
    ['e_kv("t")', 'out= mac=', 'mac'],
    ['e_kv("t")', 'in = eth0 out = src = 1', 'src'],
    ['e_kv("t")', '😀 out= 来源=1', '来源'],
    ['e_kv("t", escape=True)', 'out= src=1', 'src'],
    ['e_kv("t", sep=":")', 'in:eth0 out: src:1', 'src'],
    ['e_kv("t", sep=":")', 'in: eth0 out: src: 1', 'src'],
    ['e_kv("t", sep="=>")', 'out=> src=>1', 'src'],
    ['e_kv_delimit("t", kv_sep=r"=\\s*")', 'out= src=1', 'src=1'],
    ['e_kv_delimit("t", kv_sep=": ")', 'out: src: 1', 'src:'],
  ])("%s on %j keeps the cloud's value and warns", async (source, text, expected) => {
    expect(await runEvent(source, { t: text })).toMatchObject({ fields: { out: expected }, codes: ['key-as-value'] });
  });

  it.each([
    ['e_kv("t")', 'a=1 b= 2 c = three d=&e=5 f="" g=7 h='],
    ['e_kv("t")', 'a= "b=1" token=YWI= '],
    ['e_kv("t")', 'token = YWI= key= YQ=='],
    ['e_kv("t", sep=":")', 'time: 12:30:45 url: http://example.com'],
    ['e_kv("t", sep=":")', 'host: db:5432 user: kim'],
    ['e_kv("t", sep=" ")', 'a b c d'],
    ['e_kv_delimit("t")', 'out= src=1 url=/a?b=c'],
  ])('%s on %j is not suspect', async (source, text) =>
    expect((await runEvent(source, { t: text })).warnings).toEqual([]),
  );

  it('has a fix that finds the next pair', async () => {
    const [source, input] = ['e_kv("t")', { t: 'out= src=1' }];
    const { findings } = await runEvent(source, input);
    expect(summarize(source, findings)).toEqual(['warning suspect-value: e_kv']);
    const { fields, warnings } = await runEvent(applyFix(source, findings[0].fixes[0]), input);
    expect({ fields, warnings }).toEqual({ fields: { ...input, src: '1' }, warnings: [] });
  });
});

describe('__time__', () => {
  /** Later than the real clock, which also counts. */
  const NOW_SECONDS = 4_000_000_000;
  const runLater = (source: string, input: Fields) => runEvent(source, input, NOW_SECONDS * 1000);
  const MILLISECONDS = '1714979289123';

  it.each([
    [NOW_SECONDS - 1, []],
    [NOW_SECONDS + 900, []],
    [NOW_SECONDS + 901, ['future-time']],
    [MILLISECONDS, ['time-in-milliseconds']],
  ])('of %s gives %j', async (time, codes) => {
    const t = String(time);
    expect(await runLater('e_set("__time__", v("t"))', { t })).toMatchObject({ fields: { __time__: t }, codes });
  });

  it.each([
    ['e_set', 'e_set("__time__", v("t"))'],
    ['e_rename', 'e_rename("t", "__time__")'],
    ['e_regex', 'e_regex("t", r"\\d+", "__time__")'],
    ['e_json', 'e_json("json")'],
  ])('names the %s that set it, once for all copies', async (name, step) => {
    const source = `e_set("a", 1)\n${step}\ne_coutput("copy")\ne_set("b", 2)`;
    const { warnings, findings } = await runLater(source, { t: MILLISECONDS, json: `{"__time__": ${MILLISECONDS}}` });
    expect(warnings).toMatchObject([{ line: 2, message: expect.stringMatching(`^${name}: __time__`) }]);
    expect(summarize(source, findings)).toEqual([`warning suspect-value: ${name}`]);
  });

  it.each(['', 'e_set("a", 1)'])('names the input if the script %j did not set it', async (source) => {
    const { warnings } = await runLater(source, { __time__: MILLISECONDS });
    expect(warnings).toMatchObject([{ message: expect.stringMatching('^the input event: __time__') }]);
  });

  it.each(['e_set("__time__", op_div_floor(ct_int(v("__time__")), 1000))', 'e_drop()'])(
    'is not suspect after %s',
    async (step) => {
      expect((await runLater(`e_rename("t", "__time__")\n${step}`, { t: MILLISECONDS })).warnings).toEqual([]);
    },
  );

  it('is not suspect if only a frozen clock is behind it', async () => {
    expect((await runEvent('e_set("a", 1)', { __time__: String(Math.floor(Date.now() / 1000)) })).warnings).toEqual([]);
  });

  it('adds no step to a trace', async () => {
    const analysis = await analyse('e_if(True, e_set("__time__", v("t")))\ne_set("a", 1)');
    const tracer = new Tracer(analysis.script.sites);
    new Program(analysis, tracer).runOne(LogEvent.fromFields({ t: MILLISECONDS }));
    expect(tracer.steps.map(({ name }) => name)).toEqual(['e_if', 'e_set', 'e_set']);
  });
});

describe('an unset parameter', () => {
  const lintSeverities = async (source: string, environment = {}) =>
    new Set((await lint(source, environment)).map(({ severity }) => severity));

  it.each([
    'e_dict_map(res_local("codes"), "status", "message")',
    'e_regex("line", res_local("pattern"))',
    'e_table_map(tab_parse_csv(res_local("table")), "a", "b")',
    'e_set("a", op_add(ct_int(res_local("n")), 1))',
    'e_set("a", dct_get(res_local("codes"), v("status")))',
    'e_set("a", ct_int("${n}"))',
  ])('in %s gives a hint without a job, and a warning in a job', async (source) => {
    expect(await lintSeverities(source)).toEqual(new Set(['hint']));
    expect(await lintSeverities(source, { job: { name: 'orders' } })).toContain('warning');
  });

  it.each([
    'e_set("a", res_local("n"), "b", ct_int("status"))',
    'e_dict_map(res_local("codes", default=7), "status", "message")',
  ])('does not hide the other fault in %s', async (source) =>
    expect(await lintSeverities(source)).toContain('warning'),
  );
});
