import { limits } from '../python/limits.ts';
import { isBlank, type Notices, type Piece } from './batch.ts';
import type { LineJoiner } from './lines.ts';

/** A line begins a record, goes on with one, or lies between two. */
export type Role = 'first' | 'more' | 'gap';

export interface Grouping {
  /** `line` is the number of the first. */
  roles(lines: readonly string[], line: number): Role[];
  /** Called for a line that goes on with a record when none is open. It then begins one. */
  onOrphan?(line: number): void;
}

/** Joins lines by their roles. Blank lines at a record's end are no part of it. */
export class LineGrouper implements LineJoiner {
  /** The open record's lines so far. */
  #held = '';
  /** The open record's length without its last blank lines. */
  #length = 0;
  #line = 1;
  #state: 'closed' | 'open' | 'skipping' = 'closed';
  private readonly grouping: Grouping;
  private readonly notices: Notices;

  constructor(grouping: Grouping, notices: Notices) {
    this.grouping = grouping;
    this.notices = notices;
  }

  get heldLine(): number | undefined {
    return this.#state === 'open' ? this.#line : undefined;
  }

  push(piece: Piece): Piece[] {
    const lines = piece.text.slice(0, -1).split('\n');
    const roles = this.grouping.roles(lines, piece.line);
    const text = this.#held + piece.text;
    const firstLine = this.#held ? this.#line : piece.line;
    const spans: number[] = [];
    let start = 0;
    let at = this.#held.length;
    lines.forEach((line, index) => {
      const role = roles[index];
      const hasText = !isBlank(line, 0, line.length);
      if (role !== 'more') {
        if (this.#state === 'open') spans.push(start, start + this.#length);
        this.#state = 'closed';
      }
      if (this.#state === 'closed' && hasText) {
        this.#line = piece.line + index;
        if (role === 'more') this.grouping.onOrphan?.(this.#line);
        this.#state = 'open';
        start = at;
      }
      at += line.length + 1;
      if (this.#state !== 'open') return;
      if (hasText) this.#length = at - 1 - start;
      if (at - 1 - start > limits.valueSize) {
        this.notices.tooLong('An event of several lines', this.#line);
        this.#state = 'skipping';
      }
    });
    // Slicing flattens the text, which must not happen again and again while one record grows.
    this.#held = this.#state !== 'open' ? '' : start === 0 ? text : text.slice(start);
    return spans.length > 0 ? [{ text: text.slice(0, spans.at(-1)), line: firstLine, spans }] : [];
  }

  flush(): Piece[] {
    if (this.#state !== 'open') return [];
    const text = this.#held;
    this.#held = '';
    this.#state = 'closed';
    return [{ text, line: this.#line, spans: [0, this.#length] }];
  }
}
