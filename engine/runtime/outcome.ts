import type { LogEvent } from './event.ts';
import type { SuspectValueCode } from './suspect-values.ts';

/** Where `e_output` sent an event. With none of the first three, it goes to the default target. */
export interface Destination {
  readonly name?: string;
  readonly project?: string;
  readonly logstore?: string;
  readonly hashKey?: string;
}

export const DEFAULT_DESTINATION: Destination = {};

export interface Delivery {
  readonly destination: Destination;
  readonly event: LogEvent;
}

/** Something that a rule met in one event. A warning skips a step or doubts its result; an error fails the event. */
export interface Problem {
  readonly level: 'warning' | 'error';
  readonly message: string;
  /** The call's place in the script, counted from 1. */
  readonly line: number;
  readonly column: number;
  /** Set on a warning about a result that was kept. */
  readonly code?: SuspectValueCode;
}

/** All that became of one input event. If it failed, nothing was delivered, dropped or copied. */
export interface Outcome {
  readonly deliveries: readonly Delivery[];
  /** Each as it was when it was dropped. */
  readonly dropped: readonly LogEvent[];
  /** The extra events that splits and `e_coutput` made. */
  readonly copies: number;
  readonly warnings: readonly Problem[];
  readonly failure: Problem | undefined;
}
