import { RangeSet } from '@codemirror/state';
import { GutterMarker, gutter } from '@codemirror/view';
import type { LineCounts, LineFilter } from '../../../../engine/preview/types.ts';
import { formatCount, plural } from '../../../format.ts';
import { ide } from '../../../store/index.ts';
import { previewMarks } from './follow.ts';

const SHORT = new Intl.NumberFormat('en-US', { notation: 'compact' });
const MOST_IN_FULL = 99_999;

const MEANINGS = {
  failed: 'failed here',
  missed: 'had a warning here',
  reached: 'reached this line',
} satisfies Partial<Record<LineFilter['outcome'], string>>;

class CountsMarker extends GutterMarker {
  readonly counts: LineCounts;

  constructor(counts: LineCounts) {
    super();
    this.counts = counts;
  }

  override eq(other: CountsMarker): boolean {
    return JSON.stringify(this.counts) === JSON.stringify(other.counts);
  }

  override toDOM(): Node {
    const marker = document.createElement('div');
    for (const outcome of Object.keys(MEANINGS) as (keyof typeof MEANINGS)[]) {
      const count = this.counts[outcome];
      if (count === 0 && outcome !== 'reached') continue;
      marker.append(
        Object.assign(document.createElement('span'), {
          className: `count-${outcome}`,
          textContent: count > MOST_IN_FULL ? SHORT.format(count) : formatCount(count),
          title: `${plural(count, 'event')} ${MEANINGS[outcome]}`,
          onclick: () => ide().showEvents({ line: { line: this.counts.line, outcome } }),
        }),
      );
    }
    return marker;
  }
}

/** The events that reached, missed and failed at each line. A click lists them. */
export const countsGutter = previewMarks<GutterMarker>(
  ({ preview }) => [preview],
  ({ preview }, doc) =>
    RangeSet.of(
      (preview?.summary.lines ?? []).map((counts) => new CountsMarker(counts).range(doc.line(counts.line).from)),
      true,
    ),
  (field) => gutter({ class: 'cm-counts', markers: (view) => view.state.field(field) }),
);
