import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { InputError } from './batch.ts';

/** How files that are not text begin, read as Latin-1. */
const BINARY_FILES: readonly (readonly [start: string, kind: string])[] = [
  ['PK\x03\x04', 'a zip archive or an Excel workbook (.xlsx); unpack it, or save the sheet as CSV'],
  ['\xd0\xcf\x11\xe0', 'an Office file (.xls); save the sheet as CSV'],
  ['\x1f\x8b', 'compressed with gzip; unpack it first'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd; unpack it first'],
  ['\xfd7zXZ', 'compressed with xz; unpack it first'],
  ['\x04\x22\x4d\x18', 'compressed with LZ4; unpack it first'],
  ['\xff\x06\0\0sNaPpY', 'compressed with Snappy; unpack it first'],
  ['7z\xbc\xaf', 'a 7z archive; unpack it first'],
  ['Rar!\x1a', 'a RAR archive; unpack it first'],
  ['%PDF-', 'a PDF document'],
  ['\x89PNG', 'an image'],
  ['\xff\xd8\xff', 'an image'],
  ['\x7fELF', 'a program'],
  ['PAR1\x15', 'a Parquet file; export it as JSON Lines or CSV'],
  ['SQLite format 3\0', 'an SQLite database; export it as JSON Lines or CSV'],
  ['LPKSHHRH', 'a systemd journal; export it with journalctl -o json'],
  ['ElfFile\0', 'a Windows event log (.evtx); export it as CSV'],
  ['\xff\xfe\0\0', 'in the UTF-32 encoding; save it as UTF-8'],
  ['\0\0\xfe\xff', 'in the UTF-32 encoding; save it as UTF-8'],
];

const MAGIC_BYTES = 512;
/** Four Latin characters, or a shorter first line of them. */
const UNMARKED_UTF16 = /^(?:(?:[^\0]\0){4}|(?:\0[^\0]){4}|(?:[^\0]\0)+\n$|(?:\0[^\0])+\0\n$)/;

const REPLACEMENT = '\ufffd';
/** U+FFFD in each encoding that has it. */
const ENCODED_REPLACEMENTS: Readonly<Record<string, Buffer>> = {
  'utf-8': Buffer.from(REPLACEMENT),
  'utf-16le': Buffer.from('fdff', 'hex'),
  'utf-16be': Buffer.from('fffd', 'hex'),
  gb18030: Buffer.from('8431a437', 'hex'),
};

/** The standard name for a label. */
export function encodingNamed(label = 'utf-8'): string {
  const encoding = normalizeEncoding(label);
  if (encoding && encoding !== 'replacement') return encoding;
  throw new InputError(
    `There is no encoding named "${label}". Use one such as utf-8, utf-16le, gbk, gb18030, big5, shift_jis, euc-kr or windows-1252.`,
  );
}

function binaryKind(start: string): string | undefined {
  if (/^BZh\d1AY&SY/.test(start)) return 'compressed with bzip2; unpack it first';
  if (start.startsWith('ustar', 257) && start[99] === '\0') return 'a tar archive; unpack it first';
  return BINARY_FILES.find(([magic]) => start.startsWith(magic))?.[1];
}

/** Returns the bytes that tell text from a binary file: the first line, up to `MAGIC_BYTES`. Undefined if more are needed. */
export function sliceMagicBytes(head: Buffer): Buffer | undefined {
  const start = head.toString('latin1', 0, MAGIC_BYTES);
  const firstLine = /^\n*[^\n]+\n/.exec(start)?.[0];
  const isEnough = firstLine || start.length === MAGIC_BYTES || binaryKind(start);
  return isEnough ? head.subarray(0, (firstLine ?? start).length) : undefined;
}

function refuseBinary(head: Buffer, encoding: string): void {
  const start = head.toString('latin1', 0, MAGIC_BYTES);
  const kind = binaryKind(start);
  if (kind) throw new InputError(`The input cannot be read as text: it is ${kind}.`);
  if (encoding.startsWith('utf-16') || !UNMARKED_UTF16.test(start)) return;
  const meant = start[0] === '\0' ? 'utf-16be' : 'utf-16le';
  throw new InputError(`The input looks like UTF-16 without a byte-order mark. Read it with --encoding ${meant}.`);
}

function occurrences<T>(within: { indexOf(part: T, from: number): number }, part: T): number {
  let count = 0;
  for (let at = within.indexOf(part, 0); at >= 0; at = within.indexOf(part, at + 1)) count++;
  return count;
}

export class Decoder {
  readonly encoding: string;
  readonly #decoder: InstanceType<typeof TextDecoder>;
  #lastBytes: Buffer = Buffer.alloc(0);

  /** `head` is how the input begins. It is only looked at. */
  constructor(head: Buffer, encoding: string) {
    this.encoding = getBOMEncoding(head) ?? encoding;
    refuseBinary(head, this.encoding);
    this.#decoder = new TextDecoder(this.encoding);
  }

  /** `faults` counts the places that did not decode, each of which is U+FFFD in `text`. */
  decode(bytes: Buffer, last: boolean): { text: string; faults: number } {
    const text = this.#decoder.decode(bytes, { stream: !last });
    let faults = occurrences(text, REPLACEMENT);
    // A U+FFFD that the input itself holds is no fault.
    const encoded = ENCODED_REPLACEMENTS[this.encoding];
    if (encoded) {
      if (faults > 0) faults -= occurrences(Buffer.concat([this.#lastBytes, bytes]), encoded);
      const overlap = encoded.length - 1;
      this.#lastBytes = Buffer.concat([this.#lastBytes, bytes.subarray(-overlap)]).subarray(-overlap);
    }
    return { text, faults };
  }
}
