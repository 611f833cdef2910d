import { detach } from '../python/cache.ts';
import { LogEvent } from '../runtime/event.ts';
import type { Shape } from '../runtime/shape.ts';
import { CompactReader } from './json-compact.ts';
import { fieldText, JsonScanner, parseObject, SCALAR, visitObject } from './json-object.ts';

/** Past these a regex is slow to compile, or its backtracking stack grows large. */
const MAX_FIELDS = 200;
const MAX_RECORD = 32 * 1024;
const MAX_TEMPLATES = 8;
/** With more values to put quotes around, copying a record is no quicker than writing its fields. */
const MAX_BARE = 4;
/** A template costs about as much to make as this many records take to parse without one. */
const TEMPLATE_COST = 500;
/** If most records of a trial match no template, trying costs more than it saves, and the templates rest. */
const TRIAL_RECORDS = 500;
const REST_RECORDS = 16 * TRIAL_RECORDS;

const STRING = String.raw`"[^"\\\n]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\n]*)*"`;
const PLAIN_VALUE = String.raw`"([^"\\\n]*)"`;
const FLAT_VALUE = `(${STRING}|${SCALAR})`;

/** A stretch of a record: up to a nested value, which no regex can match, or to the end. */
interface Stretch {
  readonly pattern: RegExp;
  /** For each group, whether it captures a string's value as it stands, not source text. */
  readonly plain: readonly boolean[];
}

/** Matches records that have the same keys, order and spacing as the one that it was made from. */
class Template {
  readonly #stretches: Stretch[] = [];
  /** What follows the last value, if that is a string with escapes. `JSON.parse` then reads it in a single pass. */
  #ending: string | undefined;
  /** Whether a record has thrown in that pass, which costs more than the pass saves. */
  hasThrown = false;
  /** Takes the records that have no escapes, if the first was compact. */
  readonly #compact: CompactReader | undefined;
  readonly #expectsEscapes: boolean;
  readonly shape: Shape;
  readonly varying: Set<number>;

  /** `varying` holds the fields that have been seen with something other than a plain string. */
  constructor(record: string, shape: Shape, varying: Set<number>, mayThrow: boolean) {
    this.shape = shape;
    this.varying = varying;
    let source = '';
    let plain: boolean[] = [];
    let copied = 0;
    let field = 0;
    const bare: number[] = [];
    const members: string[] = [];
    const isFirstOfShape = varying.size === 0;
    const copyTo = (end: number) => {
      source += RegExp.escape(record.slice(copied, end));
    };
    const endStretch = () => {
      this.#stretches.push({ pattern: new RegExp(detach(source), 'y'), plain });
      source = '';
      plain = [];
    };
    visitObject(record, (keyFrom, _keyTo, from, to) => {
      copyTo(from);
      copied = to;
      const value = record.slice(from, to);
      if (!'"{['.includes(value.charAt(0))) bare.push(field);
      members.push(record.slice(keyFrom, from) + (bare.includes(field) ? `"${value}"` : value));
      if (value[0] === '{' || value[0] === '[') {
        endStretch();
      } else if (mayThrow && value.includes('\\') && record.slice(to).trim() === '}') {
        this.#ending = detach(record.slice(to));
        copied = record.length;
      } else {
        if (value[0] !== '"' || value.includes('\\')) varying.add(field);
        plain.push(!varying.has(field));
        source += varying.has(field) ? FLAT_VALUE : PLAIN_VALUE;
      }
      field++;
    });
    copyTo(record.length);
    endStretch();
    const quoted = `{${members}}`;
    const isCompact = quoted.length === record.length + 2 * bare.length && quoted === parseObject(record)?.toJson();
    // Where values are of changing kinds, the stretches take them all.
    if (isCompact && shape.size > 0 && bare.length <= (isFirstOfShape ? MAX_BARE : 0))
      this.#compact = new CompactReader(shape, bare);
    this.#expectsEscapes = record.includes('\\');
  }

  match(record: string): LogEvent | undefined {
    const isCompact = this.#compact?.isUseful && !(this.#expectsEscapes && record.includes('\\'));
    return isCompact ? this.#compact.match(record) : this.#matchStretches(record);
  }

  #matchStretches(record: string): LogEvent | undefined {
    const values = new Array<string>(this.shape.size);
    let count = 0;
    let scanner: JsonScanner | undefined;
    let at = 0;
    for (const { pattern, plain } of this.#stretches) {
      if (at > 0) {
        scanner ??= new JsonScanner(record);
        const end = scanner.valueEnd(at, 1);
        if (end < 0) return undefined;
        values[count++] = fieldText(record.slice(at, end));
        at = end;
      }
      pattern.lastIndex = at;
      const groups = pattern.exec(record);
      if (!groups) return undefined;
      for (let group = 0; group < plain.length; group++) {
        const text = groups[group + 1] as string;
        values[count++] = plain[group] ? text : fieldText(text);
      }
      at = pattern.lastIndex;
    }
    if (this.#ending !== undefined) {
      const last = record.endsWith(this.#ending) ? this.#string(record.slice(at, -this.#ending.length)) : undefined;
      if (last === undefined) return undefined;
      values[count++] = last;
      at = record.length;
    }
    // A repeated key gives more values than names.
    return at === record.length && count === this.shape.size ? new LogEvent(this.shape, values) : undefined;
  }

  #string(source: string): string | undefined {
    if (this.hasThrown || source[0] !== '"') return undefined;
    try {
      return JSON.parse(source) as string;
    } catch {
      this.hasThrown = true;
      return undefined;
    }
  }
}

/** Gives what `parseObject` gives, and is quicker for records that look like earlier ones. */
export class ObjectParser {
  /** Those that match often drift to the front. */
  readonly #templates: Template[] = [];
  /** Earned by records that no template matched, so that input with ever new keys stays linear and quick. */
  #credit = MAX_TEMPLATES * TEMPLATE_COST;
  #hasThrown = false;
  /** Records since the trial began; negative during a rest. */
  #tried = 0;
  #missed = 0;

  parse(record: string): LogEvent | undefined {
    if (this.#tried === TRIAL_RECORDS) {
      this.#tried = this.#missed > TRIAL_RECORDS * 0.6 ? -REST_RECORDS : 0;
      this.#missed = 0;
    }
    if (record.length > MAX_RECORD || this.#tried++ < 0) return parseObject(record);
    const templates = this.#templates;
    for (let at = 0; at < templates.length; at++) {
      const template = templates[at] as Template;
      const event = template.match(record);
      if (!event) continue;
      if (at > 0) {
        templates[at] = templates[at - 1] as Template;
        templates[at - 1] = template;
      }
      return event;
    }
    this.#missed++;
    const event = parseObject(record);
    if (event && event.shape.size <= MAX_FIELDS && ++this.#credit >= TEMPLATE_COST) this.#learn(record, event.shape);
    return event;
  }

  #learn(record: string, shape: Shape): void {
    this.#credit -= TEMPLATE_COST;
    const varying = this.#templates.flatMap((known) => (known.shape === shape ? [...known.varying] : []));
    this.#hasThrown ||= this.#templates.some((known) => known.hasThrown);
    this.#templates.unshift(new Template(record, shape, new Set(varying), !this.#hasThrown));
    this.#templates.length = Math.min(this.#templates.length, MAX_TEMPLATES);
  }
}
