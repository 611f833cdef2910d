import { detach } from '../python/cache.ts';
import { LogEvent } from '../runtime/event.ts';
import { lineEnd, type Notices, type Warn } from './batch.ts';
import type { Grouping, Role } from './group.ts';

const FENCE = '```';
const TAG = '__tag__:';
/** No more of a block's names are remembered, as a block may never end. */
const MAX_NAMES = 10_000;
/** The usual line: a bare name that is no tag's, one space, and a value that opens no fence. */
const PLAIN_FIELD = /^(?!__tag__:)[\w.-]+: [^\s`]/;

/** A name ends at the first colon, unless it is quoted or a tag's. */
function splitField(text: string): [name: string, value: string] | undefined {
  const quoted = /^\s*"([^"\n]*)"[ \t]*:/.exec(text);
  let colon = quoted ? quoted[0].length - 1 : text.indexOf(':');
  if (!quoted && text.trimStart().startsWith(TAG)) colon = Math.max(colon, text.indexOf(':', colon + 1));
  const name = quoted?.[1] ?? text.slice(0, Math.max(colon, 0)).trim();
  return name && !name.includes('\n') ? [name, text.slice(colon + 1).replace(/^[ \t]+/, '')] : undefined;
}

/** Splits a block into its fields' texts, line by line. A fence goes around a whole field, or around its value. */
class FieldScanner {
  #fenced: { name: string | undefined; lines: string[] } | undefined;
  private readonly keepsText: boolean;

  /** With `keepsText` off it only follows the fences, in constant memory. */
  constructor(keepsText: boolean) {
    this.keepsText = keepsText;
  }

  get isFenced(): boolean {
    return this.#fenced !== undefined;
  }

  /** A field once it is complete, the text itself if it is no field, or undefined inside a fence. */
  take(line: string): [string, string] | string | undefined {
    if (!this.#fenced && PLAIN_FIELD.test(line)) {
      const colon = line.indexOf(':');
      return [line.slice(0, colon), this.keepsText ? line.slice(colon + ': '.length).trimEnd() : ''];
    }
    let rest = line;
    if (!this.#fenced) {
      const field = line.trimStart().startsWith(FENCE) ? undefined : splitField(line);
      const opening = (field?.[1] ?? line).trimStart();
      if (!opening.startsWith(FENCE)) return field ? [field[0], field[1].trimEnd()] : line;
      this.#fenced = { name: field?.[0], lines: [] };
      rest = opening.slice(FENCE.length);
      if (!rest.trim()) return undefined;
    }
    const closes = rest.trimEnd().endsWith(FENCE);
    if (closes) rest = rest.trimEnd().slice(0, -FENCE.length);
    if (this.keepsText && (!closes || rest.trim())) this.#fenced.lines.push(rest);
    return closes ? this.close() : undefined;
  }

  close(): [string, string] | string {
    const name = this.#fenced?.name;
    const text = this.#fenced?.lines.join('\n') ?? '';
    this.#fenced = undefined;
    return name === undefined ? (splitField(text) ?? text) : [name, text];
  }
}

/** The console takes JSON objects among its blocks. */
export function isJsonBlock(block: string): boolean {
  return /^\s*\{/.test(block);
}

/** The names of the open block. Those of earlier blocks stay, so that a name that comes again is not copied again. */
class BlockNames {
  readonly #lastSeen = new Map<string, { block: number }>();
  #block = 0;
  #count = 0;

  /** False if the block has the name already. */
  add(name: string): boolean {
    const seen = this.#lastSeen.get(name);
    if (seen?.block === this.#block) return false;
    if (this.#count++ >= MAX_NAMES) return true;
    if (seen) seen.block = this.#block;
    else this.#lastSeen.set(detach(name), { block: this.#block });
    return true;
  }

  clear(): void {
    this.#block++;
    this.#count = 0;
    if (this.#lastSeen.size >= MAX_NAMES) this.#lastSeen.clear();
  }
}

export function blockGrouping(notices: Notices): Grouping {
  const scanner = new FieldScanner(false);
  const names = new BlockNames();
  let block: 'json' | 'fields' | undefined;

  const roleOf = (text: string, line: number): Role => {
    if (!scanner.isFenced && !text.trim()) {
      block = undefined;
      names.clear();
      return 'gap';
    }
    block ??= isJsonBlock(text) ? 'json' : 'fields';
    const wasFenced = scanner.isFenced;
    const field = block === 'fields' ? scanner.take(text) : undefined;
    if (wasFenced || !Array.isArray(field)) return 'more';
    if (names.add(field[0])) return 'more';
    notices.warn('repeated-field', 'A name came again with no blank line before it, so it began a new event.', line);
    names.clear();
    names.add(field[0]);
    return 'first';
  };
  return { roles: (lines, line) => lines.map((text, at) => roleOf(text, line + at)) };
}

export function parseBlock(block: string, warn: Warn): LogEvent {
  const event = new LogEvent();
  const scanner = new FieldScanner(true);
  let last = 'content';
  const add = (field: [string, string] | string) => {
    const [name, value] = typeof field === 'string' ? [last, field] : field;
    const before = event.shape.successor(name) ? undefined : event.getNamed(name);
    if (typeof field === 'string')
      warn('not-a-field', 'A line that is not "name: value" was added to the field before it, or to "content".');
    else if (before !== undefined) warn('repeated-field', 'A name came twice in one event, so its values were joined.');
    event.setNamed(name, before === undefined ? value : `${before}\n${value}`);
    last = name;
  };
  for (let from = 0, to = 0; from <= block.length; from = to + 1) {
    to = lineEnd(block, from);
    const field = scanner.take(block.slice(from, to));
    if (field !== undefined) add(field);
  }
  if (scanner.isFenced) {
    warn('unclosed-fence', 'Triple backticks were never closed, so all that follows them went into one field.');
    add(scanner.close());
  }
  return event;
}
