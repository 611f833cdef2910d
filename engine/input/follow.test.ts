import { closeSync, copyFileSync, mkdirSync, openSync, rmSync, truncateSync, writeFileSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect } from 'vitest';
import { it } from '../../tests/support/tail.ts';

describe.concurrent('follow', { timeout: 30_000 }, () => {
  it('holds a half-written line, and a half-written character', async ({ tail }) => {
    const bytes = Buffer.from('one\nt上o\n');
    tail.append('a.log', bytes.subarray(0, 6));
    tail.start(['a.log']);
    await tail.take(1);
    const rest = tail.take(2);
    await sleep(1300);
    tail.append('a.log', bytes.subarray(6));
    expect(await rest).toEqual(['one', 't上o']);
    expect(tail.codes).toEqual([]);
  });

  it('drains a renamed file before the one that replaces it', async ({ tail }) => {
    tail.append('a.log', 'one\n');
    tail.start(['a.log']);
    await tail.take(1);
    tail.append('a.log', `${'x'.repeat(999)}\n`.repeat(500));
    tail.rename('a.log', 'a.log.1');
    tail.append('a.log', 'new\n');
    await sleep(500);
    expect((await tail.take(502)).indexOf('new')).toBe(501);
  });

  it('reads what is still written to a renamed file, and its unfinished line', async ({ tail }) => {
    tail.append('a.log', 'one\nunfinished');
    tail.start(['a.log']);
    await tail.take(1);
    tail.rename('a.log', 'old');
    await tail.take(2);
    tail.append('old', 'late\n');
    expect(await tail.take(3)).toEqual(['one', 'unfinished', 'late']);
  });

  it('does not read a file again when its new name matches too', async ({ tail }) => {
    tail.append('a.log', 'one\n');
    tail.start(['a.log*']);
    await tail.take(1);
    tail.rename('a.log', 'a.log.1');
    tail.append('a.log', 'two\n');
    await tail.take(2);
    tail.append('a.log.1', 'three\n');
    expect(await tail.take(3)).toEqual(['one', 'two', 'three']);
    expect(tail.files).toEqual(['a.log', 'a.log', 'a.log.1']);
  });

  it('loses nothing when files are rotated and deleted during a pause', async ({ tail }) => {
    tail.append('a.log', 'one\n');
    tail.start(['a.log']);
    await tail.take(1);
    for (const text of ['two\n', 'three\n']) {
      tail.append('a.log', text);
      await sleep(1500);
      rmSync(tail.path('a.log'));
    }
    tail.append('a.log', 'four\n');
    expect(await tail.take(4)).toEqual(['one', 'two', 'three', 'four']);
  });

  const banner = `${'='.repeat(3000)}\n`;
  it.for([
    ['is shorter', 'one\ntwo\n', 'x\n'],
    ['has regrown to the same size', 'one\n', 'two\n'],
    ['has regrown further', 'one\n', 'two\nthree\n'],
    ['has regrown and begins as before', `${banner}one\n`, `${banner}two\nthree\n`],
    ['has regrown and has the same bytes where reading stopped', `one\n${banner}`, `two\n${banner}three\n`],
  ])('starts again in a truncated file that %s', async ([, before, after], { tail }) => {
    const lines = (text) => text.trimEnd().split('\n');
    tail.append('a.log', before);
    tail.start(['a.log']);
    await tail.take(lines(before).length);
    writeFileSync(tail.path('a.log'), after);
    expect(await tail.take(lines(before + after).length)).toEqual(lines(before + after));
    expect(tail.codes).toEqual(['file-truncated']);
  });

  it('skips the hole left by a writer that keeps its position', async ({ tail }) => {
    const writer = openSync(tail.path('a.log'), 'w');
    writeSync(writer, 'one\n');
    tail.start(['a.log']);
    await tail.take(1);
    truncateSync(tail.path('a.log'));
    writeSync(writer, 'two\n');
    closeSync(writer);
    expect(await tail.take(2)).toEqual(['one', 'two']);
  });

  it.for(['a.log', 'a.log*'])(
    'reads each line once through copy and truncate, following %s',
    async (pattern, { tail }) => {
      tail.append('a.log', 'one\n');
      tail.start([pattern]);
      await tail.take(1);
      tail.append('a.log', 'two\n');
      copyFileSync(tail.path('a.log'), tail.path('a.log.1'));
      writeFileSync(tail.path('a.log'), 'three\n');
      await tail.take(3);
      const rest = tail.take(4);
      await sleep(1500);
      tail.append('a.log', 'four\n');
      expect(await rest).toEqual(['one', 'two', 'three', 'four']);
      expect(tail.codes).toEqual([]);
    },
  );

  it('keeps apart files that begin alike, or are alike', async ({ tail }) => {
    for (const name of ['a.log', 'a2.log', 'b.log']) tail.append(name, `${banner}same\n`);
    tail.start(['*.log']);
    await tail.take(6);
    expect(tail.files.toSorted()).toEqual(['a.log', 'a.log', 'a2.log', 'a2.log', 'b.log', 'b.log']);
  });

  it('waits for files to match, in new folders too, and reads them from their start', async ({ tail }) => {
    tail.start([tail.path('**/*.csv')], { from: 'end' });
    await tail.until(() => tail.codes.includes('file-missing'));
    mkdirSync(tail.path('new'));
    tail.append('new/a.csv', 'k,v\n1,2\n');
    await tail.take(1);
    expect(tail.events).toEqual([{ k: '1', v: '2' }]);
  });

  it('gives a last multi-line event after silence', async ({ tail }) => {
    tail.append('a.log', '1 a\n2 b\n  at c\n');
    tail.start(['a.log'], { multiline: '\\d' });
    expect(await tail.take(2)).toEqual(['1 a', '2 b\n  at c']);
  });

  it('gives a held multi-line event when stopped', async ({ tail }) => {
    tail.append('a.log', '1 a\n2 b\n');
    tail.start(['a.log'], { multiline: '\\d' });
    await tail.take(1);
    await tail.stop();
    expect(tail.contents).toEqual(['1 a', '2 b']);
  });

  it.for(['utf8', 'utf16le'])(
    'from the end, keeps the header and the half-written row in %s',
    async (encoding, { tail }) => {
      tail.append('a.csv', Buffer.from('\ufeffk;v\r\nold;1\r\nne', encoding));
      await tail.startAtEnd('a.csv');
      tail.append('a.csv', Buffer.from('w;2\r\n', encoding));
      await tail.take(1);
      expect(tail.events).toEqual([{ k: 'new', v: '2' }]);
    },
  );

  it('reports what it cannot follow, once, and follows the rest', async ({ tail }) => {
    tail.append('a.gz', gzipSync('x\n'));
    tail.append('b[1].log', 'one\n');
    tail.start(['*.gz', '.', 'b[1].log']);
    // Notices and the events of other files come in either order.
    await tail.until(() => tail.events.length >= 1 && tail.codes.length >= 2);
    await sleep(500);
    tail.append('b[1].log', 'two\n');
    expect(await tail.take(2)).toEqual(['one', 'two']);
    await tail.stop();
    expect(tail.codes).toEqual(['file-unreadable', 'file-unreadable']);
  });

  it('gives what the others hold if it is stopped just after an unreadable file came', async ({ tail }) => {
    tail.append('a.gz', gzipSync('x\n'));
    tail.append('b.log', '1 a\n');
    tail.start(['a.gz', 'b.log', 'absent'], { multiline: '\\d' });
    await tail.until(() => tail.codes.includes('file-missing'));
    await tail.stop();
    expect([tail.contents, tail.codes]).toEqual([['1 a'], ['file-missing', 'file-unreadable']]);
  });

  it('reads the copy of a file that was empty at a pause', async ({ tail }) => {
    tail.append('a.log', '');
    await tail.startAtEnd('a.log');
    tail.append('a.log', 'one\n');
    copyFileSync(tail.path('a.log'), tail.path('a.log.1'));
    writeFileSync(tail.path('a.log'), 'two\n');
    expect(await tail.take(2)).toEqual(['one', 'two']);
  });

  it.for([
    ['half a line', 'a.log', 'one\ntw', 'o\n', {}, [{ content: 'one' }, { content: 'two' }]],
    [
      'an open event',
      'a.log',
      '1\n2\n a\n',
      ' b\n3\n',
      { multiline: '\\d' },
      [{ content: '1' }, { content: '2\n a\n b' }],
    ],
    [
      'an open cell',
      'a.csv',
      'k;v\nx;1\ny;"a\n',
      'b"\n',
      {},
      [
        { k: 'x', v: '1' },
        { k: 'y', v: 'a\nb' },
      ],
    ],
    ['a banner', 'a.log', 'up\n', '{"a":1}\n', {}, [{ content: 'up' }, { a: '1' }]],
    ['changed fields', 'a.log', '#Fields: k\nx\n#Fields: v\n', '1\n', {}, [{ k: 'x' }, { v: '1' }]],
  ])('resumes after %s', async ([, name, before, after, options, expected], { tail }) => {
    tail.append(name, before);
    tail.resume([name], options);
    await tail.kill();
    tail.append(name, after);
    tail.resume([name], options);
    await tail.take(2);
    expect([tail.events, tail.codes]).toEqual([expected, []]);
  });

  it('on resuming from the end, reads what was added meanwhile, new files included', async ({ tail }) => {
    tail.append('a.log', 'old\n');
    tail.resume(['*.log'], { from: 'end' });
    await tail.kill();
    tail.append('a.log', 'one\n');
    tail.append('b.log', 'two\n');
    tail.resume(['*.log'], { from: 'end' });
    expect(await tail.take(2)).toEqual(['one', 'two']);
  });

  it('on resuming, warns of a replaced file and reads its successor whole', async ({ tail }) => {
    tail.append('a.log', 'one\n');
    tail.resume(['a.log']);
    await tail.kill();
    writeFileSync(tail.path('a.log'), 'two\nthree\n');
    tail.resume(['a.log']);
    expect(await tail.take(3)).toEqual(['one', 'two', 'three']);
    await tail.stop();
    expect(tail.codes).toEqual(['file-truncated']);
  });
});
