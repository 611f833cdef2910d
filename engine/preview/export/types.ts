import type { PageRequest } from '../types.ts';

export type ExportFormat = 'jsonl' | 'csv';

export interface ExportRequest {
  readonly selection: Omit<PageRequest, 'offset' | 'limit'>;
  readonly format: ExportFormat;
  /** The sample is a replay that was stopped before its end. */
  readonly isStoppedReplay?: boolean | undefined;
  /** The evaluation is of earlier rules, because the present ones cannot run. */
  readonly isOutdated?: boolean | undefined;
}

export interface ExportPlan {
  readonly fileName: string;
  /** The input events that it is made from. */
  readonly evaluated: number;
  /** Those are all that the sample has, or that a tail or replay has had and will have. */
  readonly isWhole: boolean;
  readonly isOutdated: boolean;
}

export interface ExportPiece {
  /** May be empty, while a filter finds nothing or the columns are gathered. */
  readonly text: string;
  /** The events written so far, this piece's included. */
  readonly events: number;
}
