import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from 'yaml';
import type { z } from 'zod';
import { WorkspaceError } from './files.ts';

type Keys = readonly PropertyKey[];
type Issue = z.core.$ZodIssue;

const MOST_FAULTS = 10;
const MOST_ALIASES = 10_000;
const QUOTE_IT = 'If it is text, put it in quotes.';
const KINDS: Readonly<Record<string, string>> = {
  string: 'text',
  array: 'a list',
  object: 'a map',
  map: 'a map',
  record: 'a map',
};

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'this is missing';
  if (issue.code !== 'invalid_type') return undefined;
  return `expected ${KINDS[issue.expected]}${issue.expected === 'string' ? `. ${QUOTE_IT}` : ''}`;
}

/** For a value that fits no form of a union, the faults of the form that it is nearest to. */
function nearest(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const forms = issue.errors.filter((form) =>
    form.every(({ path, code }) => path.length || code === 'unrecognized_keys'),
  );
  const distance = (form: Issue[]): number =>
    form.reduce((sum, inner) => sum + (inner.code === 'unrecognized_keys' ? inner.keys.length : 1), 0);
  const [form] = forms.sort((a, b) => distance(a) - distance(b));
  return form?.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

function hintFor(text: string, line: number): string {
  if (/[:-]\u00a0/.test(text)) return '. The file has a no-break space where YAML needs a plain one';
  const isUnquoted = /: +(@|\*[ /])/.test(text.split(/\r\n?|\n/)[line - 1] ?? '');
  return isUnquoted ? '. Put quotes around a value that begins with @ or *' : '';
}

/** A YAML file in which every scalar is text as written, and every fault is reported with its line. */
export class YamlFile {
  readonly document: Document;
  readonly #lines = new LineCounter();
  private readonly file: string;
  /** Keeps its text out of the faults of syntax. */
  private readonly holdsSecrets: boolean;

  constructor(text: string, file: string, holdsSecrets = false) {
    this.file = file;
    this.holdsSecrets = holdsSecrets;
    // The library's own check for repeated keys takes quadratic time.
    const options = { schema: 'failsafe', lineCounter: this.#lines, prettyErrors: false, uniqueKeys: false };
    // YAML takes a lone CR for a line end, but the library does not.
    this.document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), options);
    const [broken] = [...this.document.errors, ...this.document.warnings];
    if (broken?.code === 'MULTIPLE_DOCS')
      throw this.#fault(broken.pos[0], 'a file holds one document; remove this ---');
    if (broken) {
      const hint = hintFor(text, this.#lines.linePos(broken.pos[0]).line);
      const kind = `this is not valid YAML (${broken.code.toLowerCase().replaceAll('_', ' ')})`;
      throw this.#fault(broken.pos[0], (holdsSecrets ? kind : broken.message) + hint);
    }
    this.#checkNodes();
  }

  /** The maps under the keys in `ordered` stay Maps: an object would move "7" to the front, and lose `__proto__`. */
  read<T>(schema: z.ZodType<T>, ordered: readonly string[]): T {
    const parsed = schema.safeParse(this.#toData(ordered), { error: wording });
    if (parsed.success) return parsed.data;
    const issues = parsed.error.issues.slice(0, MOST_FAULTS).flatMap(nearest).slice(0, MOST_FAULTS);
    const faults = issues.map((issue) => {
      const keys = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
      const key = issue.path.findLast((part) => typeof part === 'string');
      return `${this.file}:${this.lineOf(keys)}: ${key === undefined ? '' : `${key}: `}${issue.message}`;
    });
    throw new WorkspaceError(faults.join('\n'));
  }

  /** Follows the keys as far as they lead. */
  lineOf(keys: Keys): number {
    let node: unknown = this.document.contents;
    let offset = isNode(node) ? node.range?.[0] : 0;
    for (const key of keys) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const start = pair?.key ?? node;
      if (isNode(start)) offset = start.range?.[0];
    }
    return this.#lines.linePos(offset ?? 0).line || 1;
  }

  #toData(ordered: readonly string[]): unknown {
    const reviver = (key: unknown, value: unknown): unknown =>
      value instanceof Map && !ordered.includes(key as string) ? Object.fromEntries(value) : value;
    try {
      return this.document.toJS({ mapAsMap: true, maxAliasCount: MOST_ALIASES, reviver });
    } catch (error) {
      throw error instanceof ReferenceError ? this.#fault(0, 'aliases are repeated too many times') : error;
    }
  }

  #checkNodes(): void {
    const anchors = new Map<string, Node>();
    visit(this.document, {
      Node: (_key, node, path) => {
        if (isAlias(node)) {
          const source = anchors.get(node.source);
          if (!source || path.includes(source))
            throw this.#fault(
              node.range?.[0],
              `*${this.holdsSecrets ? '' : node.source} names no earlier anchor. ${QUOTE_IT}`,
            );
        } else if (node.anchor) {
          anchors.set(node.anchor, node);
        }
        if (!isMap(node)) return;
        const seen = new Set<unknown>();
        for (const { key } of node.items) {
          if (!isScalar(key)) throw this.#fault(node.range?.[0], `a key is not text. ${QUOTE_IT}`);
          if (seen.has(key.value)) throw this.#fault(key.range?.[0], `${key.value}: this key is repeated`);
          seen.add(key.value);
        }
      },
    });
  }

  #fault(offset: number | undefined, message: string): WorkspaceError {
    return new WorkspaceError(`${this.file}:${this.#lines.linePos(offset ?? 0).line || 1}: ${message}`);
  }
}
