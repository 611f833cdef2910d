import { RangeSet } from '@codemirror/state';
import { Decoration, EditorView, GutterMarker, gutter, WidgetType } from '@codemirror/view';
import { formatCount } from '../../../format.ts';
import { ide } from '../../../store/index.ts';
import { previewMarks } from './follow.ts';

const HEAVY_PERCENT = 30;

class ShareMarker extends GutterMarker {
  readonly percent: number;

  constructor(percent: number) {
    super();
    this.percent = percent;
  }

  override eq(other: ShareMarker): boolean {
    return this.percent === other.percent;
  }

  override toDOM(): Node {
    const textContent = `${this.percent}%`;
    const title = `About ${textContent} of the rules' time, measured on some of the events`;
    const className = this.percent >= HEAVY_PERCENT ? 'heavy' : '';
    const marker = Object.assign(document.createElement('div'), { textContent, title, className });
    marker.append(
      Object.assign(document.createElement('span'), { className: 'time-share-unit', textContent: ' time' }),
    );
    return marker;
  }
}

class MatchedWidget extends WidgetType {
  readonly line: number;
  readonly text: string;

  constructor(line: number, text: string) {
    super();
    this.line = line;
    this.text = text;
  }

  override eq(other: MatchedWidget): boolean {
    return this.line === other.line && this.text === other.text;
  }

  override toDOM(): HTMLElement {
    return Object.assign(document.createElement('span'), {
      className: 'badge count cm-matched',
      textContent: this.text,
      title: 'List the events that matched',
      // It is no part of the text box's text.
      ariaHidden: 'true',
      onclick: () => ide().showEvents({ line: { line: this.line, outcome: 'matched' } }),
    });
  }
}

const timeShares = previewMarks<GutterMarker>(
  ({ preview }) => [preview],
  ({ preview }, doc) =>
    RangeSet.of(
      (preview?.summary.lines ?? []).flatMap(({ line, timeShare }) => {
        const percent = Math.round(timeShare * 100);
        return percent ? new ShareMarker(percent).range(doc.line(line).from) : [];
      }),
    ),
  (field) =>
    gutter({
      class: 'cm-time-shares',
      markers: (view) => view.state.field(field),
    }),
);

const matches = previewMarks<Decoration>(
  ({ preview }) => [preview],
  ({ preview }, doc) =>
    Decoration.set(
      (preview?.summary.lines ?? []).flatMap(({ line, regex }) => {
        if (!regex?.tried) return [];
        const widget = new MatchedWidget(line, `${formatCount(regex.matched)} of ${formatCount(regex.tried)} matched`);
        return Decoration.widget({ widget, side: 1 }).range(doc.line(line).to);
      }),
    ),
  (field) => EditorView.decorations.from(field),
);

/** Each line's share of the time, in the gutter, and how often its regex matched, at its end. */
export const lineFigures = [timeShares, matches];
