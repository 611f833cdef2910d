import type { Log } from './shapes.ts';

const USUAL_FIELD_BYTES = 24;

/** A protobuf message, and where its logs' values lie in it. */
export class Message {
  /** The start and the end of each value, in order, up to `spanCount`. */
  spans: Uint32Array;
  spanCount = 0;
  #latin1: string | undefined;
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.spans = new Uint32Array(2 * Math.ceil(bytes.length / USUAL_FIELD_BYTES));
  }

  addValue(start: number, end: number): void {
    if (this.spanCount === this.spans.length) {
      const larger = new Uint32Array(2 * this.spanCount);
      larger.set(this.spans);
      this.spans = larger;
    }
    this.spans[this.spanCount++] = start;
    this.spans[this.spanCount++] = end;
  }

  isAscii(start: number, end: number): boolean {
    const { bytes } = this;
    let bits = 0;
    for (let at = start; at < end; at++) bits |= bytes[at] as number;
    return bits < 0x80;
  }

  text(start: number, end: number): string {
    if (!this.isAscii(start, end)) return this.bytes.toString('utf8', start, end);
    // Slicing a text with a character for each byte is far quicker than decoding each value.
    this.#latin1 ??= this.bytes.toString('latin1');
    return this.#latin1.slice(start, end);
  }
}

/**
 * A log whose values are still UTF-8 in its message, from which a store can copy them. As strings, a large write's
 * values would outlive several garbage collections. Copy one with `plainLog`, as spreading it leaves out `values`.
 */
export class WireLog implements Log {
  readonly time: number;
  readonly nanos: number | undefined;
  readonly names: readonly string[];
  readonly message: Message;
  /** Where its values start in the message's `spans`. */
  readonly firstSpan: number;

  constructor(time: number, nanos: number | undefined, names: readonly string[], message: Message, firstSpan: number) {
    this.time = time;
    this.nanos = nanos;
    this.names = names;
    this.message = message;
    this.firstSpan = firstSpan;
  }

  /** Decoded at each use. */
  get values(): string[] {
    const { message, firstSpan } = this;
    const bound = (at: number) => message.spans[firstSpan + at] as number;
    return this.names.map((_, index) => message.text(bound(2 * index), bound(2 * index + 1)));
  }
}

export function plainLog({ time, nanos, names, values }: Log): Log {
  return nanos === undefined ? { time, names, values } : { time, nanos, names, values };
}
