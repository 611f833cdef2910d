import type { Span } from '../python/errors.ts';
import type { Code } from './codes.ts';
import type { LineIndex, Position } from './lines.ts';

export type Severity = 'error' | 'warning' | 'hint';

export interface Edit {
  readonly span: Span;
  readonly insert: string;
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
}

export interface Finding {
  readonly severity: Severity;
  readonly code: Code;
  readonly message: string;
  readonly span: Span;
  readonly fixes: readonly Fix[];
  /** For `unknown-target`: the name, so that an editor can offer to add it to the job. */
  readonly target?: string;
}

/** Plain data, fixes included, so that it can cross a process boundary. */
export type Diagnostic = Finding & Position;

export function replaceWith(span: Span, insert: string): Fix {
  const title = insert.trim() ? `Change to ${insert.length > 60 ? `${insert.slice(0, 60)}…` : insert}` : 'Remove it';
  return { title, edits: [{ span: { from: span.from, to: span.to }, insert }] };
}

/** Collects what the compiler's stages find. */
export class Findings {
  readonly #found: Finding[] = [];

  add(severity: Severity, code: Code, { from, to }: Span, message: string, ...fixes: (Fix | undefined)[]): void {
    this.#found.push({ severity, code, message, span: { from, to }, fixes: fixes.filter((fix) => fix !== undefined) });
  }

  error(code: Code, span: Span, message: string, ...fixes: (Fix | undefined)[]): void {
    this.add('error', code, span, message, ...fixes);
  }

  warn(code: Code, span: Span, message: string, ...fixes: (Fix | undefined)[]): void {
    this.add('warning', code, span, message, ...fixes);
  }

  push(finding: Finding): void {
    this.#found.push(finding);
  }

  /** In the order of the script. */
  located(lines: LineIndex): Diagnostic[] {
    return this.#found
      .toSorted((a, b) => a.span.from - b.span.from)
      .map((finding) => ({ ...finding, ...lines.positionOf(finding.span.from) }));
  }
}

export function hasErrors(diagnostics: readonly Finding[]): boolean {
  return diagnostics.some(({ severity }) => severity === 'error');
}

/** What `compile` rejects with. */
export class CompileError extends Error {
  override readonly name = 'CompileError';
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    super(errors.map(({ line, column, message }) => `line ${line}, column ${column}: ${message}`).join('\n'));
    this.diagnostics = diagnostics;
  }
}
