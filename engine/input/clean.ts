/** This many NULs in a row are a hole even inside a line, as a crash leaves them. Fewer are the line's own. */
const HOLE = 16;

/** Takes out what is no part of any record, however the text is cut into chunks. */
export class Cleaner {
  /** An ending whose meaning depends on what follows. */
  #held = '';
  #atLineStart = true;
  /** Whether the last thing seen was a hole, which the next chunk may go on with. */
  #inHole = false;
  private readonly onHole: (before: string) => void;

  /** `onHole` is given the text of this chunk that precedes the hole. */
  constructor(onHole: (before: string) => void) {
    this.onHole = onHole;
  }

  /** Looking for a NUL is slow in wide text, so the caller may know better from the bytes. */
  clean(chunk: string, last: boolean, mayHoldNul = true): string {
    let text = this.#held + chunk;
    const hasNul = (mayHoldNul || this.#held !== '') && text.includes('\0');
    this.#held = '';
    if (hasNul) text = this.#closeHoles(text, last);
    else if (text) this.#inHole = false;
    if (text.includes('\r')) {
      // Windows programs that convert twice write two.
      const ending = text.endsWith('\r\r') ? 2 : text.endsWith('\r') ? 1 : 0;
      if (ending && !last) this.#held = text.slice(-ending) + this.#held;
      text = text.slice(0, text.length - ending).replace(/\r\r?\n/g, '\n');
    }
    // Files joined end to end keep their byte-order marks.
    if (text.includes('\ufeff')) text = text.replace(this.#atLineStart ? /(^|\n)\ufeff/g : /(\n)\ufeff/g, '$1');
    if (text) this.#atLineStart = text.endsWith('\n');
    return text;
  }

  #closeHoles(text: string, last: boolean): string {
    const continues = this.#inHole;
    let isReported = false;
    this.#inHole = false;
    return text.replace(/\0+/g, (run: string, at: number) => {
      const startsLine = at === 0 ? this.#atLineStart : text[at - 1] === '\n';
      const endsChunk = at + run.length === text.length;
      if (!startsLine && run.length < HOLE) {
        if (!endsChunk || last) return run;
        this.#held = run;
        return '';
      }
      this.#inHole = endsChunk;
      if (at > 0 || !continues) {
        this.onHole(isReported ? '' : text.slice(0, at));
        isReported = true;
      }
      return startsLine ? '' : '\n';
    });
  }
}
