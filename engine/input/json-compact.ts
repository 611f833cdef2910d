import { LogEvent, type SourceReader } from '../runtime/event.ts';
import type { Shape } from '../runtime/shape.ts';
import { SCALAR } from './json-object.ts';

const UNESCAPED = String.raw`[^"\\\0-\x1f]*`;
/** Each field that is added costs a new regex, so past this many all are taken. */
const MOST_PICKED = 6;

/** Matches a whole record, and captures the values at some positions. */
interface Picker {
  readonly pattern: RegExp;
  readonly positions: readonly number[];
  /** The group for each of those. */
  readonly groups: readonly number[];
  /** The groups that the record is cut into, wherever it lacks a quote. */
  readonly pieces: readonly number[];
}

/** `bare` holds the positions of numbers and words such as `true`. */
function pickerOf(shape: Shape, bare: readonly number[], positions: readonly number[]): Picker {
  const groups: number[] = [];
  const pieces = bare.length ? [1] : [];
  let count = pieces.length;
  let source = '';
  for (const [at, quoted] of shape.jsonKeys.entries()) {
    const [isBare, isPicked] = [bare.includes(at), positions.includes(at)];
    source += RegExp.escape(quoted.slice(bare.includes(at - 1) ? 1 : 0, isBare ? -1 : undefined));
    if (isPicked) groups.push(count + 1);
    if (isBare) pieces.push(count + 1, count + 2);
    source += isBare ? `)(${SCALAR})(` : isPicked ? `(${UNESCAPED})` : UNESCAPED;
    count += isBare ? 2 : Number(isPicked);
  }
  source += bare.includes(shape.size - 1) ? '\\}' : '"\\}';
  return { pattern: new RegExp(bare.length ? `^(${source})$` : `^${source}$`), positions, groups, pieces };
}

function valuesOf(match: RegExpExecArray, { positions, groups }: Picker, size: number): (string | undefined)[] {
  const values = new Array<string | undefined>(size);
  for (let at = 0; at < positions.length; at++) values[positions[at] as number] = match[groups[at] as number];
  return values;
}

/**
 * Reads records that are what `toJson` writes for one shape, but for the quotes around some bare values, and that have
 * no escapes. So they can be written out nearly as they came. It takes out only the values that earlier events were
 * asked for.
 */
export class CompactReader implements SourceReader {
  /** For a source, which has all its quotes. */
  readonly #all: Picker;
  #picker: Picker;
  private readonly shape: Shape;
  private readonly bare: readonly number[];

  constructor(shape: Shape, bare: readonly number[]) {
    this.shape = shape;
    this.bare = bare;
    this.#all = pickerOf(shape, [], [...shape.names.keys()]);
    this.#picker = pickerOf(shape, bare, []);
  }

  /** Once all values are wanted, adding quotes is work for nothing, and `match` no longer does it. */
  get isUseful(): boolean {
    return this.bare.length === 0 || this.#picker !== this.#all;
  }

  match(record: string): LogEvent | undefined {
    const picker = this.#picker;
    const match = picker.pattern.exec(record);
    if (!match) return undefined;
    const { pieces } = picker;
    let source = pieces.length ? (match[1] as string) : record;
    for (let at = 1; at < pieces.length; at += 2)
      source += `"${match[pieces[at] as number]}"${match[pieces[at + 1] as number]}`;
    return LogEvent.fromSource(this.shape, valuesOf(match, picker, this.shape.size), source, this);
  }

  valuesIn(source: string, wanted?: number): readonly string[] {
    const { positions } = this.#picker;
    if (wanted === undefined || positions.length >= MOST_PICKED) this.#picker = this.#all;
    else if (!positions.includes(wanted))
      this.#picker = pickerOf(
        this.shape,
        this.bare,
        [...positions, wanted].sort((a, b) => a - b),
      );
    return valuesOf(this.#all.pattern.exec(source) as RegExpExecArray, this.#all, this.shape.size) as string[];
  }
}
