import { PassThrough, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { limits } from '../python/limits.ts';
import { InputError, parseBatch, readBatches } from './index.ts';
import { Reader } from './reader.ts';

const LONG_WORD = 'x'.repeat(200_000);

async function read(input, name = undefined, options = {}) {
  const chunks = (Array.isArray(input) ? input : [input]).map((chunk) => Buffer.from(chunk));
  const result = { events: [], notices: [], largest: 0, error: undefined };
  try {
    for await (const batch of readBatches(Readable.from(chunks), name, options)) {
      const { events, notices } = parseBatch(structuredClone(batch));
      for (const event of events) result.events.push(event.toFields());
      result.notices.push(...notices.map(({ code, line, count }) => `${code}@${line}${count > 1 ? `x${count}` : ''}`));
      result.largest = Math.max(result.largest, batch.text.length);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    result.error = error.message;
  }
  return result;
}

const content = (...texts) => texts.map((text) => ({ content: text }));
const latin1 = (text) => Buffer.from(text, 'latin1');
const F = '```';
const A = [{ a: '1' }, { a: '2' }];
const KV = [{ k: 'x', v: '1' }];

/** Title, file name, bytes, events, notices, options. */
const CASES = [
  ['lines that begin with a program', 'a.log', 'sshd: in\ncron: ran\n', content('sshd: in', 'cron: ran')],
  [
    'JSON with escapes of its own',
    'a.log',
    '{"a":"\\x22"}\n{"a":"\\x5C"}\n{"a":1}\n',
    [...content('{"a":"\\x22"}', '{"a":"\\x5C"}'), A[0]],
    ['broken-json@1x2'],
  ],
  ['nothing', 'a.csv', '', []],
  ['blank lines, CRLF and no last line break', 'a.log', '\r\n x\r\r\n \n\ny', content(' x', 'y')],
  ['CR as the line break', 'a.log', 'x\ry\r', content('x', 'y')],
  ['CR inside a line', 'a.log', '1%\r2%\nx\n', content('1%\r2%', 'x')],
  ['joined files with byte-order marks', 'a.log', '\ufeffx\n\ufeffy\n', content('x', 'y')],
  ['UTF-16BE', 'a.log', Buffer.from('\ufeff日志\r\n', 'utf16le').swap16(), content('日志')],
  ['a mark that overrules the option', 'a.log', '\ufeffé', content('é'), [], { encoding: 'gbk' }],
  ['GBK', 'a.log', latin1('\xc8\xd5\xd6\xbe'), content('日志'), [], { encoding: 'GB2312' }],
  ['windows-1252', 'a.log', latin1('\x80 5'), content('€ 5'), [], { encoding: 'cp1252' }],
  [
    'bytes that do not decode',
    'a.log',
    latin1('x\n\xff \xe4\n'),
    content('x', '\ufffd \ufffd'),
    ['undecodable-bytes@2x2'],
  ],
  ['a U+FFFD of its own', 'a.log', 'x\ufffd', content('x\ufffd')],
  ['a hole at the start', 'a.log', '\0\0\0x\n', content('x'), ['nul-bytes@1']],
  ['a hole after half a line', 'a.log', `x\nha${'\0'.repeat(40)}y\n`, content('x', 'ha', 'y'), ['nul-bytes@2']],
  ['a NUL inside a line', 'a.log', 'ab\0c\n', content('ab\0c')],
  ['gzip members', 'a.csv.1.gz', Buffer.concat([gzipSync('k,v\n'), gzipSync('x,1\n')]), KV],

  [
    'source text',
    'a',
    '{"n":1.50e1,"o":{"a": [null]},"s":"\\u00e9\t"}',
    [{ n: '1.50e1', o: '{"a": [null]}', s: 'é\t' }],
  ],
  ['a broken line', 'a.jsonl', '{"a":1}\n\n{"a":\n{"a":2}', [A[0], { content: '{"a":' }, A[1]], ['broken-json@3']],
  ['JSON lines after a banner', 'a.log', 'up\nv2\n\nready\n{"a":1}\n{"a":2}', [...content('up', 'v2', 'ready'), ...A]],
  ['JSON among text', 'a.log', 'x\n{"a":1}\ny', [...content('x'), A[0], ...content('y')], ['broken-json@3']],
  ['JSON after 200 lines of text', 'a', `${'x\n'.repeat(200)}{"a":1}`, content(...'x'.repeat(200), '{"a":1}')],
  ['a JSON document in a log of text', 'a.log', 'x\ny\n{\n"a":1\n}', content('x', 'y', '{', '"a":1', '}')],
  [
    'objects that share a later line',
    'a.json',
    '{"a":1}\n{"a":2}{"a":1} {"a":2}, {"a":1},\n{"a":2}',
    [...A, ...A, ...A],
  ],
  ['objects that share the first line', 'a.jsonl', '{"a":1}, {"a":2}\n{"a":1}\n{"a":2}', [...A, ...A]],
  [
    'objects that share a line past the sample',
    'a',
    `${'{"a":1}\n{"a":2}\n'.repeat(150)}{"a":1}{"a":2}`,
    Array(151).fill(A).flat(),
  ],
  [
    'a cut object after a whole one',
    'a',
    '{"a":1}{"a',
    [A[0], ...content('{"a')],
    ['broken-json@1'],
    { format: 'jsonl' },
  ],
  ['a line, then an object on several', 'a.json', '{"a":1}\n{"a":\n 2}', A],
  ['an array among JSON lines', 'a.jsonl', '{"a":1}\n[3,{"a":2}]', [A[0], ...content('3'), A[1]], ['broken-json@2']],
  ...['null', '-1.5', '"x,]"', '[3]'].map((item) => [
    `an array that begins with ${item}`,
    undefined,
    `[ ${item},{"a":1},{"a":2}]\n`,
    [...content(item), ...A],
    ['broken-json@1'],
  ]),
  ['an array whose first line has a scalar', 'a.json', '[0\n,{"a":1}]', [...content('0'), A[0]], ['broken-json@1']],
  ['a bracketed number in JSON', 'a.json', '[12] up\n{"a":1}', [...content('[12] up'), A[0]], ['broken-json@1']],
  ['JSON that only begins each line', 'a.log', '{"a":1} x\n{"a":2} y', content('{"a":1} x', '{"a":2} y')],
  ['bracketed levels', undefined, '[INFO] x\n[] y', content('[INFO] x', '[] y')],
  ['an array on one line', undefined, '[{"a":1},{"a":2}]', A],
  ['an array with an item a line', 'a.jsonl', '[\n{"a":1},\n{"a":2}\n]', A],
  ['an array on each line', 'a.json', '[{"a":1}]\n[{"a":2}]\n[]', A],
  ['an empty array', undefined, '[]\n', []],
  ['pretty-printed objects', 'a.log', '{\n "a": 1\n}\n{\n "a": 2\n}', A],
  ['objects back to back', undefined, '{"a":1}{"a":2}', A],
  ['objects with commas', undefined, '{"a":1},\n{"a":2},\n', A],
  ['brackets in strings', 'a.json', '[{"a":"}\\"]\\\\"}]', [{ a: '}"]\\' }]],
  ['unindented nesting', 'a.json', '{\n"a":[\n{"b":1},\n{"b":2}\n]}', [{ a: '[\n{"b":1},\n{"b":2}\n]' }]],
  [
    'items that are not objects',
    'a.json',
    '[{"a":1},"x,y",[3]]',
    [A[0], ...content('"x,y"', '[3]')],
    ['broken-json@1x2'],
  ],
  [
    'an object cut short',
    'a.json',
    '{\n "b": "x\n{\n "a": 1\n}',
    [{ content: '{\n "b": "x' }, A[0]],
    ['broken-json@1'],
  ],
  ['an array cut short', 'a.json', '[{"a":1},\n{"a":2}', A, ['unclosed-array@2']],

  ['blocks', undefined, 'k: x \nv:1\n\n\n__tag__:a: b: c\n"p:q": r', [...KV, { '__tag__:a': 'b: c', 'p:q': 'r' }]],
  ['a fence around a field', undefined, `k: x\n${F}\nv: a\n\n b: c\n${F}\nw: 1`, [{ k: 'x', v: 'a\n\n b: c', w: '1' }]],
  ['a fence around a value', undefined, `k: ${F}a\n\nb${F}\nv: ${F}1${F}`, [{ k: 'a\n\nb', v: '1' }]],
  ['JSON among blocks', undefined, '{\n "a": 1\n}\n\nk: x\nv: 1', [A[0], ...KV]],
  ['an unclosed fence', undefined, `k: x\nv: ${F}\n1`, KV, ['unclosed-fence@1']],
  ['blocks with no gap', 'a', 'a: 1\na: 2', A, ['repeated-field@2'], { format: 'kv' }],
  ['a line that is no field', 'a', 'a: 1\nmore', [{ a: '1\nmore' }], ['not-a-field@1'], { format: 'kv' }],
  [
    'messages of programs',
    undefined,
    'sshd: accepted key\ncron: ran\nntpd: synced',
    content('sshd: accepted key', 'cron: ran', 'ntpd: synced'),
  ],
  [
    'a block that may be messages',
    undefined,
    'sshd: in\ncron: ran',
    [{ sshd: 'in', cron: 'ran' }],
    ['ambiguous-format@1'],
  ],
  [
    'a block that begins with a sentence',
    undefined,
    'message: key accepted\nv: 1',
    [{ message: 'key accepted', v: '1' }],
  ],
  ['levels, which are not names', undefined, 'WARN: x\nINFO: y', content('WARN: x', 'INFO: y')],
  [
    'dates, which are not names',
    undefined,
    'Jan 2 10:00:00 x\nJan 3 11:00:00 y',
    content('Jan 2 10:00:00 x', 'Jan 3 11:00:00 y'),
  ],
  ['addresses, which are not names', undefined, 'http://a\nftp://b', content('http://a', 'ftp://b')],

  ['quoted cells', 'a.csv', 'k,v\r\n"a,""b""\r\n\r\nc",\r\n', [{ k: 'a,"b"\n\nc', v: '' }]],
  [
    'semicolons with decimal commas',
    'a.csv',
    'k;v, ms\nx;1,5\ny;2',
    [
      { k: 'x', 'v, ms': '1,5' },
      { k: 'y', 'v, ms': '2' },
    ],
  ],
  ["Excel's separator line", 'a.csv', 'sep=;\nk;v\nx;1', KV],
  ['spaces after commas', 'a.csv', 'k, v\nx, "1"', KV],
  ['empty rows and columns', 'a.csv', ',,\nk,v,\n,,\nx,1,\n', KV],
  ['one column', 'a.csv', 'k\nx;z\ny', [{ k: 'x;z' }, { k: 'y' }]],
  ['rows ended by CR', 'a.csv', 'k,v\rx,"1\n2"\r', [{ k: 'x', v: '1\n2' }]],
  ['title rows', 'a.csv', 'Report,\n\nk,v\nx,1', KV, ['title-row@1']],
  ['repeated names', 'a.csv', 'a,a,a_2\n1,2,3', [{ a: '1', a_3: '2', a_2: '3' }], ['repeated-column@1']],
  ['an empty name', 'a.csv', ',a\n0,1', [{ column_1: '0', a: '1' }], ['unnamed-column@2']],
  [
    'ragged rows',
    'a.csv',
    'k,v\nx\nx,1,2',
    [{ k: 'x' }, { ...KV[0], column_3: '2' }],
    ['short-row@2', 'unnamed-column@3'],
  ],
  ['a row past the limit of cells', 'a.csv', `k,v\n${'x,'.repeat(16_384)}\nx,1`, KV, ['too-wide@2']],
  ['joined exports', 'a.csv', 'k,v\nx,1\nk,v\nx,1', [...KV, ...KV], ['repeated-header@3']],
  ...['x,1\ny,2', 'GET,/a\nPUT,/b', 'up,web\ndown,web', 'ann,a@example.com\nbo,b@example.com', 'x,1'].map((text) => [
    `no header in ${JSON.stringify(text)}`,
    'a.csv',
    text,
    text.split('\n').map((row) => ({ column_1: row.split(',')[0], column_2: row.split(',')[1] })),
    ['no-header@1'],
  ]),
  [
    'words that may be a header',
    'a.csv',
    'ann,admin\nbo,guest',
    [{ ann: 'bo', admin: 'guest' }],
    ['doubtful-header@1'],
  ],
  ...[
    'name,2023,2024\nann,2010,5',
    'Store,1,2,3\nLeeds,10,5,6',
    'Country,1990,2000\nUS,1950,2100',
    'sku,10,20\n1,5,6',
    'host,2026-01-01,2026-01-02\nweb,2026-03-01,2026-03-02',
    'endpoint,200,404\n/api,5,6',
    '0,1,2\n5,9,7',
  ].map((text) => {
    const [names, values] = text.split('\n').map((row) => row.split(','));
    const event = Object.fromEntries(names.map((name, index) => [name, values[index]]));
    return [`numbers or dates in the header ${names}`, 'a.csv', text, [event], ['doubtful-header@1']];
  }),
  ['a forced header', 'a.csv', 'x,1\ny,2', [{ x: 'y', 1: '2' }], [], { header: true }],
  ['a forced header in plain text', 'a.log', 'who\tdid\nann\tit', [{ who: 'ann', did: 'it' }], [], { header: true }],
  [
    'a forced absence of a header',
    'a.csv',
    'sep=;\nann;admin\nbo;guest',
    [
      { column_1: 'ann', column_2: 'admin' },
      { column_1: 'bo', column_2: 'guest' },
    ],
    [],
    { header: false },
  ],
  ['JSON despite the header option', 'a', '{"a":1}\n{"a":2}', A, [], { header: false }],
  ...[
    ['a', 'started,ok\nretry,3\nsome prose'],
    ['a', 'INFO|main|started\nINFO|main|42\nWARN|db|slow disk'],
    ['a', '10:00:00 up\n10:00:01 payload\n{"a":1}\n10:00:02 a\n10:00:03 b\n10:00:04 c\n{"a":2}'],
    ['a', 'Config\n{\n  "a": 1\n}\n[INFO] ready'],
    ['a.log', '{\n  "a": 1\n}\n[INFO] ready'],
    ['a', 'Args\n[\n  "a"\n]\nready'],
    ['a', 'ready\n[{"a":1}] received\nnext'],
    ['a', '[]\nplain'],
  ].map(([name, text]) => [`the text log ${JSON.stringify(text)}`, name, text, content(...text.split('\n'))]),
  [
    'JSON lines after a timestamped banner',
    'a.log',
    '10:00:00 up\n10:00:01 v2\n{"a":1}\n{"a":2}',
    [...content('10:00:00 up', '10:00:01 v2'), ...A],
  ],
  ['JSON documents after a banner', 'a.log', 'up\n{\n"a":1\n}\n{\n"a":2\n}', [...content('up'), ...A]],
  ['numbered names above sentences', 'a', 'k1: hello world\nk2: foo bar', [{ k1: 'hello world', k2: 'foo bar' }]],
  ['years as names', 'a.csv', 'k,2026\nx,1', [{ k: 'x', 2026: '1' }], ['doubtful-header@1']],
  [
    'labelled title rows',
    'a.csv',
    'Report,Sales\nAuthor,Ops\n\nk,v,w\nx,1,2',
    [{ ...KV[0], w: '2' }],
    ['title-row@1x2'],
  ],
  ["Excel's separator line in a pipe", undefined, 'sep=;\nk;v\nx;1', KV],
  [
    "Zeek's directives and markers",
    'conn.log',
    '#separator \\x09\n#fields\tk\tv\tw\n#types\tstring\tcount\tstring\n"x\\x09\\\\\t(empty)\t-\n#close\t2026\n',
    [{ k: '"x\t\\', v: '' }],
  ],
  [
    'Zeek logs with other separators, joined',
    undefined,
    '#separator \\x7c\n#unset_field|?\n#empty_field|E\n#fields|k|v|w\n-|E|?\n#separator ,\n#fields,k,v\nx,1\n',
    [{ k: '-', v: '' }, ...KV],
  ],
  [
    'W3C fields that change',
    'u_ex260303.log',
    '#Software: IIS\r\n#Fields: k v \r\nx 1 \r\n#Date: 2026-03-03\r\n#Fields: a b\r\n"p q" -\r\n# note\r\n',
    [...KV, { a: 'p q', b: '-' }],
    ['comment-line@7'],
  ],
  ['spaces after Zeek directives', 'a.log', '#separator \\x09 \n#fields\tk\tv \nx\t1\n', KV],
  ['W3C rows with tabs', 'a.tsv', '#Version: 1.0\n#Fields: k v\nx y\t1\n', [{ k: 'x y', v: '1' }]],
  ['W3C rows with commas', 'a.log', '#Fields: k,v\n"x,y",1\n', [{ k: 'x,y', v: '1' }]],
  ['a directive with no fields', 'a.log', '#Version: 1\nx', content('#Version: 1', 'x')],
  ['an unclosed quote', 'a.csv', 'k,v\nx,"0\nx,1', [{ k: 'x', v: '"0' }, ...KV], ['stray-quote@2']],
  [
    'an unclosed quote before a closed one',
    'a.csv',
    'k,v\nx,"0\nx,"1"',
    [{ k: 'x', v: '"0' }, ...KV],
    ['stray-quote@2'],
  ],
  ['commas under the ending for tabs', 'a.tsv', 'k,v\nx,1', KV],
  ['pasted cells', undefined, 'k\tv\nx\t1\n', KV],
  ['commas in a log', 'a.log', 'k,v\nx,1', content('k,v', 'x,1')],
  ['commas in pasted text', undefined, 'up,ok\ndown,bad', content('up,ok', 'down,bad')],

  ['multi-line events', 'a', '1 a\n\n b 2\n\n3 c\n', content('1 a\n\n b 2', '3 c'), [], { multiline: '(?P<n>\\d) ' }],
  ['first lines by either branch', 'a', 'a\n b\nB\n a', content('a\n b', 'B\n a'), [], { multiline: '(?i)a|b' }],
  ['a long word in a later line', 'a', `a b\n ${LONG_WORD}`, content(`a b\n ${LONG_WORD}`), [], { multiline: '\\w+ ' }],
  ['lines before the first event', 'a', 'a\nb\n1', content('a\nb', '1'), ['no-first-line@1'], { multiline: '^\\d' }],
];

describe('readBatches', () => {
  it.each(CASES)('reads %s', async (_title, name, bytes, events, notices = [], options = {}) => {
    expect(await read(bytes, name, options)).toMatchObject({ events, notices, error: undefined });
  });

  it.each([
    ['an unknown encoding', 'x', { encoding: 'klingon' }, /no encoding named "klingon"/],
    ['an unknown format', 'x', { format: 'xml' }, /no format named "xml"/],
    ['a bad regex', 'x', { multiline: '(' }, /regex is not valid/],
    ['a regex with a table', 'x', { multiline: 'x', format: 'csv' }, /is for the formats/],
    ['a runaway regex', `x\n${'a'.repeat(60)}!\n`, { multiline: '(a+)+\\1$' }, /seconds on line 2/],
    ['a workbook', 'PK\x03\x04abc', {}, /xlsx/],
    ['UTF-16 with no mark', Buffer.from('hello\n', 'utf16le'), {}, /--encoding utf-16le/],
    ['damaged gzip', latin1('\x1f\x8b\x07garbage here'), {}, /gzip data is damaged/],
  ])('refuses %s', { timeout: 20_000 }, async (_title, bytes, options, message) => {
    expect((await read(bytes, undefined, options)).error).toMatch(message);
  });

  const splitBytes = (bytes, size) =>
    Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
      bytes.subarray(index * size, (index + 1) * size),
    );
  const [one, two] = [gzipSync('one\n'), gzipSync('two\n')];
  const namedMember = Buffer.concat([latin1('\x1f\x8b\x08\x1e\0\0\0\0\0\0\x01\0xa.log\0note\0cc'), two.subarray(10)]);
  it.each([
    ['NUL padding', [one, Buffer.alloc(30), two, Buffer.alloc(3)], undefined],
    ['optional header fields', [one, namedMember], undefined],
    ['garbage at the end', [one, two, Buffer.from('left over')], expect.stringContaining('9 bytes outside')],
    ['garbage between members', [one, latin1('\0x\x1f'), two], expect.stringContaining('2 bytes outside')],
    ['a truncated trailer', [one, two.subarray(0, -3)], expect.stringContaining('truncated')],
    ['a truncated header', [one, two, one.subarray(0, 2)], expect.stringContaining('truncated')],
    ['a wrong checksum', [one, two.subarray(0, -8), Buffer.alloc(8)], expect.stringContaining('CRC-32')],
  ])('reads every gzip member despite %s, in chunks of any size', async (_title, parts, error) => {
    const bytes = Buffer.concat(parts);
    for (let size = 1; size <= bytes.length; size++)
      expect(await read(splitBytes(bytes, size))).toMatchObject({ events: content('one', 'two'), error });
  });

  it('gives the same formats and events for any chunks and pauses', async () => {
    const readWithPauses = (chunks, name) => {
      const reader = new Reader(name, {});
      // Silence ends an open block, as the manual says, so there are no pauses once the format is kv.
      const pause = () => (reader.layout?.format === 'kv' ? [] : [...reader.idle()]);
      const batches = [...chunks.flatMap((chunk) => [...reader.write(chunk), ...pause()]), ...reader.end()];
      return [reader.layout, batches.flatMap((batch) => parseBatch(batch).events.map((event) => event.toFields()))];
    };
    const texts = CASES.flatMap(([, , text]) => (typeof text === 'string' && text.length < 200 ? [text] : []));
    const lines = texts.flatMap((text) => text.split('\n'));
    const part = fc.oneof(fc.constantFrom(...texts), fc.constantFrom(...lines));
    const name = fc.constantFrom(undefined, 'a.log', 'a.json', 'a.jsonl', 'a.csv', 'a.tsv');
    await fc.assert(
      fc.property(fc.array(part, { maxLength: 6 }), name, fc.integer({ min: 1, max: 30 }), (parts, fileName, size) => {
        const bytes = Buffer.from(parts.join('\n'));
        expect(readWithPauses(splitBytes(bytes, size), fileName)).toEqual(readWithPauses([bytes], fileName));
      }),
      { numRuns: Number(process.env.RUNS ?? 1000) },
    );
  });

  it.each([
    [undefined, ['Starting, please wait', 'v2', '{"a":1}', 'text', '{"a":2}']],
    [undefined, ['sshd: accepted key', 'cron: ran']],
    ['a.log', ['[INFO] up', 'INFO: x', '{"a":1}']],
    ['a.log', ['#Fields: k v\nx 1', 'y 2']],
    ['a.csv', ['k,v\nx,1', 'y,2']],
    [undefined, ['{\n "a": 1\n}', '{"a":2}']],
  ])('gives each event in %s as soon as its last line is complete: %j', (name, records) => {
    const reader = new Reader(name, {});
    for (const record of records)
      expect([...reader.write(Buffer.from(`${record}\n`))].flatMap((batch) => parseBatch(batch).events)).toHaveLength(
        1,
      );
  });

  it('reports a line that waits for the next, and gives it when flushed', () => {
    const reader = new Reader(undefined, {});
    expect([...reader.write(Buffer.from('up,ok\n'))]).toEqual([]);
    expect([...reader.idle()]).toMatchObject([{ text: '', notices: [{ code: 'line-pending', line: 1 }] }]);
    expect(reader.idleTimeout).toBeUndefined();
    expect([...reader.flush()]).toMatchObject([{ text: 'up,ok\n', format: 'lines' }]);
  });

  it('gives all that precedes the cut in truncated gzip', async () => {
    const { events, error } = await read(gzipSync('line\n'.repeat(70_000)).subarray(0, -6));
    expect(events).toHaveLength(70_000);
    expect(error).toMatch(/truncated/);
  });

  const long = 'x'.repeat(limits.valueSize + 1);
  const longLines = ` ${'x'.repeat(2 ** 20)}\n`.repeat(17);
  it.each([
    ['lines', () => `1\n${long}\n2`, content('1', '2')],
    ['lines', () => `1\n3\n${longLines}2`, content('1', '2'), '\\d'],
    ['json', () => `[{"a":1},\n{"a":"${long}"},{"a":2}]`, A],
    ['csv', () => `a\n${long}\n1\n2`, A],
  ])('reports a record over the limit and reads the rest: %s %#', async (format, text, events, multiline) => {
    expect(await read(text(), undefined, { format, multiline })).toMatchObject({ events, notices: ['too-long@2'] });
  });

  it.each([
    ['a.json', `[${'{"a":"1234567890"},'.repeat(59_999)}{}]`],
    ['a.csv', `a,b\n"${'1234567890,123456\n'.repeat(60_000)}`],
    ['a.txt', 'a: 12345\nb: 12345\n\n'.repeat(60_000)],
  ])('keeps batches small in %s', async (name, text) => {
    const { events, largest } = await read(text, name);
    expect(events).toHaveLength(60_000);
    expect(largest).toBeLessThan(300_000);
  });

  it.each([
    ['a line', 'x\n', {}, content('x')],
    ['a multi-line event', '1\n x\n', { multiline: '\\d' }, content('1\n x')],
    ['a row', 'k,v\nx,1\n', { format: 'csv' }, KV],
    ['an item of an open array', '[\n{"a":1},', {}, [A[0]]],
  ])('gives %s from a pipe that stays open', async (_title, text, options, events) => {
    const pipe = new PassThrough();
    pipe.write(text);
    const { value } = await readBatches(pipe, undefined, options).next();
    expect(parseBatch(value).events.map((event) => event.toFields())).toEqual(events);
    pipe.end();
  });

  it('reads no further than it is asked to, and closes its source', async () => {
    let taken = 0;
    const source = Readable.from(
      (function* () {
        for (; ; taken++) yield Buffer.from('x\n'.repeat(40_000));
      })(),
      { highWaterMark: 1 },
    );
    const closed = new Promise((resolve) => source.on('close', resolve));
    for await (const _ of readBatches(source, undefined)) break;
    await closed;
    expect(taken).toBeLessThan(5);
  });

  it.each([
    ['lines', 'x'.repeat(70_000), undefined],
    ['lines', 'x'.repeat(70_000), 'a'],
    ['json', `{"a":"${'x'.repeat(70_000)}"}`, undefined],
    ['csv', `a,b\n${'x'.repeat(70_000)},1`, undefined],
    ['kv', `a: ${'x'.repeat(70_000)}\n`, undefined],
  ])('gives the same however the bytes are cut: %s %#', async (format, sample, multiline) => {
    const token = fc.constantFrom(...'{}[]",:\\ a\n\n\r上\0', '\0'.repeat(20), '{"a":1}', 'a: 1\n', F, '\r\n');
    const cuts = fc.array(fc.nat(150), { minLength: 40, maxLength: 40 });
    await fc.assert(
      fc.property(fc.array(token, { maxLength: 40, size: 'max' }), cuts, async (tokens, sizes) => {
        const bytes = Buffer.from(tokens.join(''));
        const ends = sizes.toSorted((a, b) => a - b);
        const chunks = [0, ...ends].map((from, at) => bytes.subarray(from, ends[at]));
        const eventsOf = async (parts) =>
          (await read([`${sample}\n`, ...parts], undefined, { format, multiline })).events;
        expect((await eventsOf(chunks)).slice(1)).toEqual((await eventsOf([bytes])).slice(1));
      }),
      { numRuns: 200 },
    );
  });
});
