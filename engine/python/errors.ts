/** What Python would raise. It fails the event, and its message is shown to the rule's author. */
export class PyError extends Error {
  constructor(message: string) {
    // Bad data can fail every event, and a stack would cost more than the rule itself.
    const depth = Error.stackTraceLimit;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = depth;
  }
}

/** A range of UTF-16 offsets; `to` is exclusive. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface PatternFault {
  /** The faulty part of the pattern; all of it if omitted. */
  readonly span?: Span;
  /** What to write there instead, where that is clear. */
  readonly replacement?: string;
  /** The parameter that holds the pattern, when a function prepares several together. */
  readonly parameter?: string;
}

/**
 * A fault in text that tells a function what to do: a regex, a query, a mode.
 * If that text is a constant, the script is rejected; otherwise the event fails.
 */
export class PatternError extends PyError {
  readonly fault: PatternFault;

  constructor(message: string, fault: PatternFault = {}) {
    super(message);
    this.fault = fault;
  }
}

/** A limit was passed. It is no `PyError`, so that no function's `default=` can hide it. */
export class LimitError extends Error {}

/** Gives undefined where Python would raise. Everything else, such as a passed limit, goes on up. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof PyError) return undefined;
    throw error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
