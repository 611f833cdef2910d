import {
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  Pair,
  Scalar,
  type ToStringOptions,
  visit,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import { quoteIfNeeded } from '../preview/rule-tests/quote.ts';
import type { Pairing, Result, RuleTest } from '../preview/rule-tests/types.ts';
import { FORMAT_VERSION, parseTest } from './test-format.ts';
import { expandAliases } from './yaml-edit.ts';

/** A scalar's exact spelling. The library would choose its own, and leaves invisible characters unescaped. */
class Spelled {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** What is to be written. Maps are Maps, to keep their order. */
type Data = string | Spelled | readonly Data[] | ReadonlyMap<string, Data>;

function render(document: Document, layout: ToStringOptions = {}): string {
  document.schema.tags = document.schema.tags.concat({
    tag: 'tag:yaml.org,2002:str',
    default: true,
    identify: (value) => value instanceof Spelled,
    resolve: (source: string) => source,
    stringify: ({ value }: Scalar) => (value as Spelled).source,
  });
  return document.toString({ ...layout, lineWidth: 0, doubleQuotedAsJSON: true });
}

function nodeOf(data: Data): Node {
  if (typeof data === 'string') return new Scalar(new Spelled(quoteIfNeeded(data)));
  if (data instanceof Spelled) return new Scalar(data);
  if (Array.isArray(data)) return Object.assign(new YAMLSeq(), { items: data.map(nodeOf) });
  const items = Array.from(data as Map<string, Data>, ([key, value]) => new Pair(nodeOf(key), nodeOf(value)));
  return Object.assign(new YAMLMap(), { items });
}

function mapOf(record: Record<string, Data | undefined>): Data {
  return new Map(Object.entries(record).filter((entry): entry is [string, Data] => entry[1] !== undefined));
}

function dataOf(result: Result): Data {
  if (result.kind === 'dropped') return 'dropped';
  // Only the function that failed is kept, since a later release may word the rest better.
  if (result.kind === 'failed') return mapOf({ failed: result.message.split(': ', 1)[0] });
  const { target, project, logstore, hashKey, fields } = result;
  return mapOf({ target, project, logstore, hash_key: hashKey, fields: new Map(fields) });
}

export function formatTest({ now, seed, cases }: RuleTest): string {
  const document = new Document(null, { schema: 'failsafe' });
  const written = cases.map(({ name, input, expect }) =>
    mapOf({ name, input: new Map(input), expect: expect.map(dataOf) }),
  );
  const clock = new Date(now).toISOString().replace('.000', '');
  const root = nodeOf(mapOf({ version: new Spelled(FORMAT_VERSION), now: clock, seed, cases: written })) as YAMLMap;
  for (const node of ((root.items.at(-1) as Pair).value as YAMLSeq<Node>).items.slice(1)) node.spaceBefore = true;
  (document as Document).contents = root;
  return render(document);
}

function commentsIn(node: unknown): string[] {
  const comments: string[] = [];
  if (!isNode(node)) return comments;
  visit(node, {
    Node(_key, { commentBefore, comment }) {
      for (const text of [commentBefore, comment]) if (text) comments.push(text);
    },
  });
  return comments;
}

/** The comments of what is removed go above `heir`. */
function bequeath(heir: Node, removed: readonly unknown[]): void {
  const comments = [heir.commentBefore ?? [], removed.flatMap(commentsIn)].flat();
  if (comments.length) heir.commentBefore = comments.join('\n');
}

/** Makes a node say `data`, leaving alone each part that already does. */
function revised(node: unknown, data: Data): Node {
  if (isScalar(node) && typeof data === 'string') {
    if (node.value !== data) Object.assign(node, { value: new Spelled(quoteIfNeeded(data)), type: undefined });
    return node;
  }
  if (!isMap(node) || !(data instanceof Map)) {
    const fresh = nodeOf(data);
    bequeath(fresh, [node]);
    return fresh;
  }
  const old = new Map(node.items.map((pair) => [(pair.key as Scalar<string>).value, pair]));
  const removed = [...old].flatMap(([key, pair]) => (data.has(key) ? [] : [pair.key, pair.value]));
  const kept = [...old].flatMap(([key, pair]) =>
    data.has(key) ? new Pair(pair.key, revised(pair.value, data.get(key))) : [],
  );
  const added = [...data].flatMap(([key, value]) => (old.has(key) ? [] : new Pair(nodeOf(key), nodeOf(value))));
  const isFields = (pair: Pair): number => Number(data.get((pair.key as Scalar).value) instanceof Map);
  // A new project or logstore belongs beside its target, not after the fields.
  node.items = [...kept, ...added].sort((a, b) => isFields(a) - isFields(b));
  bequeath(node, removed);
  return node;
}

function reviseCase(testCase: YAMLMap, pairings: readonly Pairing[]): void {
  const written: unknown = testCase.get('expect', true);
  const old = isSeq(written) ? written.items : [];
  const list = isSeq(written) && old.length ? written : new YAMLSeq();
  const removed = pairings.flatMap(({ at = -1, actual }) => (actual ? [] : [old[at]]));
  list.items = pairings.flatMap(({ at = -1, actual, matches }) => {
    if (matches) return [old[at]];
    return actual ? [revised(old[at], dataOf(actual))] : [];
  });
  bequeath(list, list === written ? removed : [written]);
  const pair = testCase.items.find(({ value }) => value === written);
  if (pair) pair.value = list;
  else testCase.items.push(new Pair(nodeOf('expect'), list));
}

function keepSpelling(document: Document, source: string): void {
  visit(document, {
    Scalar(_key, scalar) {
      const spelling = scalar.range ? source.slice(scalar.range[0], scalar.range[1]) : '';
      if (typeof scalar.value !== 'string') return;
      if (/^[^\r\n]+$/.test(spelling)) scalar.value = new Spelled(spelling);
      // Such a block would take in any blank line that is written after it.
      else if (/^[|>]\d?\+/.test(spelling)) scalar.value = new Spelled(quoteIfNeeded(scalar.value));
    },
  });
}

/** Gives a test's text with the real results as the expected ones. Its comments, quoting and line ends stay. */
export function withResults(source: string, file: string, cases: readonly (readonly Pairing[])[]): string {
  const { document } = parseTest(source, file).yaml;
  expandAliases(document);
  for (const [at, pairings] of cases.entries()) {
    if (pairings.some(({ matches }) => !matches)) reviseCase(document.getIn(['cases', at]) as YAMLMap, pairings);
  }
  keepSpelling(document, source);
  const indent = /^ *(?=- )/m.exec(source)?.[0].length ?? 2;
  const text = render(document, indent ? { indent } : { indentSeq: false });
  return source.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
}
