import type { Coverage } from '../scan.ts';

/** The input events, or the results in one tab or all. */
export type FieldScope = { readonly of: 'input' } | { readonly of: 'results'; readonly tab?: string | undefined };

export interface TopValue {
  readonly value: string;
  readonly count: number;
  /** The true count is higher by this much at most. */
  readonly error: number;
}

export interface FieldSummary {
  readonly name: string;
  /** The events that have it, even empty. */
  readonly count: number;
  /** Of its values, in UTF-8. */
  readonly bytes: number;
  readonly top: readonly TopValue[];
  /** How many values it takes; at least so many if `isApproximate`. */
  readonly distinct: number;
  /** There were too many values to keep, so rare ones were forgotten. */
  readonly isApproximate: boolean;
  /** The events whose value is too long to be among `top`. */
  readonly tooLong: number;
}

export interface FieldReport extends Coverage {
  readonly events: number;
  /** In the order in which they first came. */
  readonly fields: readonly FieldSummary[];
  /** There are more names than are listed. */
  readonly hasOtherFields: boolean;
}

/** Where a field name occurs. */
export interface FieldOccurrences extends Coverage {
  readonly isInInput: boolean;
  readonly targets: readonly string[];
}

/** Keeps the rows whose field has just this value, in the input event or in the row itself. */
export interface ValueFilter {
  readonly of: FieldScope['of'];
  readonly name: string;
  readonly value: string;
}

export type FieldAction = { readonly of: FieldScope['of']; readonly name: string } & (
  | { readonly kind: 'drop' }
  | { readonly kind: 'rename'; readonly to: string }
  | { readonly kind: 'mask'; readonly text: string }
  | { readonly kind: 'route'; readonly value: string; readonly target: string }
);
