import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createWeb, groupOf, logOf, WEB } from '../../../tests/support/store.ts';
import { openStore, type Store } from '../../store/index.ts';
import { compileSearch, SearchError } from './index.ts';

const EVENTS = {
  a: { method: 'GET', status: '200', uri: '/api/items?page=1', took: '0.50', note: 'Connection reset by peer' },
  b: { method: 'POST', status: '404', uri: '/api/orders', took: '12', note: 'peer reset connection', empty: '' },
  c: { method: 'GETS', status: '500', 'odd key': 'say "Hi" or a*b', id: '9007199254740993', took: 'nan' },
  d: { line: "user=ann status=200 it's 12:30 ÉCOLE", id: '9007199254740992', zip: '007', dir: 'c:\\tmp' },
};
const MODEL_TIME = 500;

let folder: string;
let store: Store;

beforeAll(async () => {
  folder = mkdtempSync(path.join(tmpdir(), 'sluice-search-'));
  store = await openStore(folder);
  await createWeb(store);
  const [a, b, c, d] = Object.values(EVENTS).map((fields, at) => logOf(fields, at));
  await store.logs.append([
    { ...WEB, group: { topic: 'web/access', source: '192.0.2.1', tags: [['path', '/var/log/a.log']], logs: [a, b] } },
    { ...WEB, group: groupOf(c, d) },
  ]);
});

afterAll(async () => {
  await store.close();
  rmSync(folder, { recursive: true });
});

/** The events that match, each as its time after `from`. */
async function find(search: string, from = 0) {
  const session = await store.logs.openQuery(WEB, { from, to: from + MODEL_TIME });
  const sql = `SELECT __time__ - ${from} FROM (${session.relation}) WHERE ${compileSearch(search)} ORDER BY 1`;
  const result = await session.connection.runAndReadAll(sql).finally(session.close);
  return result.getRows().map(([at]) => Number(at));
}

describe('a search', () => {
  it.each([
    ['', 'abcd'],
    [' * ', 'abcd'],
    ['get', 'a'],
    ['école', 'd'],
    ['zip', 'd'],
    ['ann', 'd'],
    ['an', ''],
    ['access', ''],
    ['method:get', 'a'],
    ['method : get', 'a'],
    ['Method:get', ''],
    ['note:get', ''],
    ['"odd key":hi', 'c'],
    ['uri:/api/orders', 'b'],
    ['uri:/api/*', 'ab'],
    ['uri:"/items?page=1"', 'a'],
    ['line:12:30', 'd'],
    ['note:"reset connection"', 'ab'],
    ['"or"', 'c'],
    ['"odd key":or', 'c'],
    ['"a*b"', 'c'],
    ['"ge*"', ''],
    ['#"connection reset"', 'a'],
    ['note:#"reset connection"', 'b'],
    ['#"onnection reset"', ''],
    ['#"say \\"hi\\""', 'c'],
    ['dir:#"c:\\\\tmp"', 'd'],
    ['#"get status"', ''],
    ['ge*', 'ac'],
    ['method:g?t', 'a'],
    ['conn*reset', ''],
    ['empty:*', 'b'],
    ['empty:""', 'b'],
    ['not took:*', 'd'],
    ['status>404', 'c'],
    ['status >= 404', 'bc'],
    ['took<12', 'a'],
    ['took <= 1.2e1', 'ab'],
    ['took>-1', 'ab'],
    ['not took>1', 'acd'],
    ['took=.5', 'a'],
    ['took:0.5', 'a'],
    ['took:12.0', 'b'],
    ['zip:7', ''],
    ['id=9007199254740993', 'c'],
    ['id<9007199254740993', 'd'],
    ['status=200', 'ad'],
    ['user=ann', 'd'],
    ['status in [200 500)', 'ab'],
    ['status in (200 500]', 'bc'],
    ['(status in(200 500))', 'b'],
    ['peer in', ''],
    ['peer post', 'b'],
    ['peer NOT post', 'a'],
    ['not post and peer', 'a'],
    ['peer and not post and get', 'a'],
    ['peer not post and get', 'ab'],
    ['peer not post not get', ''],
    ['peer not post or ann', 'ad'],
    ['say\\"hi\\"', 'c'],
    ['ann OR peer And post', 'bd'],
    ['(ann or peer)and(post)', 'b'],
    ['not (ann or peer)', 'c'],
    ['note or order', 'ab'],
    ['__topic__:web/access', 'ab'],
    ['__topic__:web', ''],
    ['__topic__:""', 'cd'],
    ['__source__:192.0.2.?', 'ab'],
    ['__tag__:path:/var/*.log', 'ab'],
    ['"__tag__:path":"/var/log/a.log"', 'ab'],
    ['not __tag__:path:*', 'cd'],
    ['__time__>=2', 'cd'],
    [`"x') OR true --":"') OR true --"`, ''],
  ])('%s finds "%s"', async (search, expected) => {
    expect((await find(search)).map((at) => 'abcd'[at]).join('')).toBe(expected);
  });

  // The place of each fault is between « and ».
  it.each([
    ['a «and»', /must follow "and"/],
    ['«or» a', /must come before "or"/],
    ['a «not»', /must follow "not"/],
    ['«(»a or b', /never closed/],
    ['a«)»', /closes nothing/],
    ['(«)»', /must come before/],
    ['k:«"a b»', /quote is never closed/],
    ['k«:»', /value must follow/],
    ['k«:» and b', /value must follow/],
    ['k«!=»1', /no "!="/],
    ['k «!=» 1', /no "!="/],
    ['k:«*a»', /begin with the wildcard/],
    ['__topic__:«?a»', /begin with the wildcard/],
    [`«${'a'.repeat(64)}*»`, /at most 64/],
    ['k «in» [1, 5]', /two numbers/],
    ['k «IN» [1 5]', /lower case/],
    ['not (a or k:«#"a b"»)', /phrase cannot/],
    ['uri:«/»', /write #"\/"/],
    ['«""»', /nothing between/],
    [`${'a '.repeat(30)}«k:b»`, /at most 30 conditions/],
    [`${'('.repeat(50)}«(»`, /at most 50 deep/],
  ])('refuses %s', (marked, message) => {
    const place = { start: marked.indexOf('«'), end: marked.indexOf('»') - 1 };
    const expected = expect.objectContaining({ code: 'syntax', message: expect.stringMatching(message), ...place });
    expect(() => compileSearch(marked.replace(/[«»]/g, ''))).toThrow(expected);
  });

  it('is refused with a place, or else runs, whatever its text', () => {
    const unit = fc.constantFrom(...'ak1 ()[]"\'\\#*?:<=.$|\0\x1e\ud800', ' or ', ' not ', ' in ', '__tag__:', '1e999');
    return fc.assert(
      fc.property(fc.string({ unit, maxLength: 8 }), async (search) => {
        const outcome = await find(search).catch((error) => error);
        if (outcome instanceof SearchError) expect(search.slice(outcome.start, outcome.end)).not.toBe('');
        else expect(outcome).toBeInstanceOf(Array);
      }),
      { numRuns: 200 },
    );
  });
});

describe('against a plain model', () => {
  type Event = Record<string, string>;
  type Case = { text: string; holds: (event: Event) => boolean };

  const LETTERS = [...'aAbéÉ😀.\\\0\x02\x1d\x1e\x1f'];
  const letter = fc.oneof(fc.constantFrom('a', 'b'), fc.constantFrom(...LETTERS));
  const word = fc.string({ unit: letter, minLength: 1, maxLength: 2 });
  const prose = fc.string({ unit: fc.oneof(word, fc.constantFrom(...' /"\'?\n')), maxLength: 5 });
  const number = fc.integer({ min: -4, max: 4 }).map((halves) => halves / 2);
  const name = fc.constantFrom('a', 'k', 'b k', '\x1e');
  const event = fc.dictionary(name, fc.oneof(prose, prose, number.map(String)));

  const quote = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;
  const wordsOf = (text: string) =>
    text
      .toLowerCase()
      .split(/[ /"'?\n]/)
      .filter(Boolean);
  const fits = ([first, ...rest]: string[], text: string[]): boolean => {
    if (first === undefined) return text.length === 0;
    if (first === '*') return fits(rest, text) || (text.length > 0 && fits([first, ...rest], text.slice(1)));
    return text.length > 0 && (first === '?' || first === text[0]) && fits(rest, text.slice(1));
  };

  /** A condition on the texts of one field, or of all. */
  const onTexts = <T>(
    value: fc.Arbitrary<T>,
    show: (value: T) => string,
    holds: (value: T, texts: string[]) => boolean,
  ) =>
    fc.tuple(fc.option(name), value).map(([field, made]): Case => {
      const texts = (event: Event) =>
        Object.entries(event).flatMap(([key, text]) => (field === null ? [key, text] : key === field ? [text] : []));
      return {
        text: (field === null ? '' : `${quote(field)}:`) + show(made),
        holds: (event) => holds(made, texts(event)),
      };
    });

  const words = onTexts(
    fc.array(word, { minLength: 1, maxLength: 2 }),
    (list) => quote(list.join(' ')),
    (list, texts) => list.every((wanted) => texts.flatMap(wordsOf).includes(wanted.toLowerCase())),
  );
  const wildcard = onTexts(
    fc
      .tuple(letter, fc.string({ unit: fc.oneof(letter, fc.constantFrom('*', '?')), maxLength: 3 }))
      .map((parts) => parts.join('')),
    String,
    (pattern, texts) => texts.flatMap(wordsOf).some((found) => fits([...pattern.toLowerCase()], [...found])),
  );
  const phrase = onTexts(
    fc.tuple(word, word).map((pair) => pair.join(' ')),
    (text) => `#${quote(text)}`,
    (wanted, texts) =>
      texts.some((text) => {
        const pieces = text.toLowerCase().split(/([ /"'?\n])/);
        return pieces.some((_, at) => pieces.slice(at, at + 3).join('') === wanted.toLowerCase());
      }),
  );
  const present = name.map((field): Case => ({ text: `${quote(field)}:*`, holds: (event) => field in event }));
  const empty = name.map((field): Case => ({ text: `${quote(field)}:""`, holds: (event) => event[field] === '' }));
  const range = fc.tuple(name, number, number).map(([field, low, high]): Case => {
    const read = (event: Event) => (/\d/.test(event[field] ?? '') ? Number(event[field]) : Number.NaN);
    return { text: `${quote(field)} in [${low} ${high})`, holds: (event) => read(event) >= low && read(event) < high };
  });

  const term = fc.oneof(words, wildcard, present, empty, range);
  const negated = (inner: Case): Case => ({ text: `not ${inner.text}`, holds: (event) => !inner.holds(event) });
  const anyOfAll = (operand: fc.Arbitrary<Case>) =>
    fc
      .tuple(
        fc.array(fc.array(operand, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 }),
        fc.constantFrom(' ', ' and '),
      )
      .map(
        ([groups, and]): Case => ({
          text: groups.map((group) => group.map(({ text }) => text).join(and)).join(' OR '),
          holds: (event) => groups.some((group) => group.every(({ holds }) => holds(event))),
        }),
      );
  const bracketed = anyOfAll(term).map((inner) => ({ ...inner, text: `(${inner.text})` }));
  const search = anyOfAll(fc.oneof(term, phrase, term.map(negated), bracketed, bracketed.map(negated)));

  it('finds the same events', async () => {
    const events = await fc.sample(event, { numRuns: MODEL_TIME });
    await store.logs.append([
      { ...WEB, group: groupOf(...events.map((fields, at) => logOf(fields, MODEL_TIME + at))) },
    ]);
    await fc.assert(
      fc.property(fc.oneof(search, words, wildcard, phrase), async ({ text, holds }) => {
        expect(await find(text, MODEL_TIME)).toEqual(events.flatMap((fields, at) => (holds(fields) ? [at] : [])));
      }),
      { numRuns: 200 },
    );
  });
});
