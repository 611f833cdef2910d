import { limits } from '../python/limits.ts';
import { type Framer, linesOfChunk, type Notices, type Piece } from './batch.ts';

/** Gives whole lines, each with its `\n`. One that is too long is left empty, so the others keep their numbers. */
export class LineFramer implements Framer {
  #partial = '';
  #skipping = false;
  private readonly notices: Notices;
  private line: number;

  constructor(notices: Notices, line: number) {
    this.notices = notices;
    this.line = line;
  }

  get isMidLine(): boolean {
    return this.#partial !== '';
  }

  /** A chunk is far smaller than the limit, so only its first line can pass it. */
  push(chunk: string): Piece[] {
    const first = chunk.indexOf('\n');
    if (!this.#skipping && this.#partial.length + (first < 0 ? chunk.length : first) > limits.valueSize) {
      this.notices.tooLong('A line', this.line);
      this.#partial = '';
      this.#skipping = true;
    }
    if (first < 0) {
      if (!this.#skipping) this.#partial += chunk;
      return [];
    }
    const end = chunk.lastIndexOf('\n') + 1;
    // Joining gives flat text, which is quicker to scan than the rope that `+` gives.
    const text = [this.#partial, chunk.slice(this.#skipping ? first : 0, end)].join('');
    const line = this.line;
    this.line += linesOfChunk(chunk);
    this.#partial = chunk.slice(end);
    this.#skipping = false;
    return [{ text, line }];
  }

  end(): Piece[] {
    return this.isMidLine ? this.push('\n') : [];
  }
}

/** Joins whole lines into records. */
export interface LineJoiner {
  /** The first line of the record that it holds, if any. */
  readonly heldLine: number | undefined;
  push(lines: Piece): Piece[];
  /** Gives what it holds, as if the input ended here. */
  flush(): Piece[];
}

export class JoinedFramer implements Framer {
  private readonly lines: LineFramer;
  private readonly joiner: LineJoiner;

  constructor(lines: LineFramer, joiner: LineJoiner) {
    this.lines = lines;
    this.joiner = joiner;
  }

  get canSettle(): boolean {
    return this.heldLine !== undefined && !this.lines.isMidLine;
  }

  get heldLine(): number | undefined {
    return this.joiner.heldLine;
  }

  push(chunk: string): Piece[] {
    return this.#join(this.lines.push(chunk));
  }

  end(): Piece[] {
    return [...this.#join(this.lines.end()), ...this.joiner.flush()];
  }

  #join(pieces: Piece[]): Piece[] {
    return pieces.flatMap((piece) => this.joiner.push(piece));
  }
}
