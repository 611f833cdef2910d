import './flow.css';
import { Inbox } from 'lucide-react';
import { type KeyboardEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { PreviewSummary } from '../../../engine/preview/types.ts';
import { ide, useIde } from '../../store/index.ts';
import { summaryOf } from '../../store/selectors.ts';
import { Empty, Loading } from '../../ui/Empty.tsx';
import { TableView } from '../results/TableView.tsx';
import { useEventQuery } from '../results/use-rows.ts';
import { BAR, LEFT, layOut } from './layout.ts';
import { isSamePick, type Picked } from './picking.ts';
import { River } from './River.tsx';
import { type Stop, stopAfter, stopsOf } from './stops.tsx';

/** Only the part in sight is drawn, and this many pixels or more on each side. */
const MARGIN = 400;

export function FlowView() {
  const summary = useIde(summaryOf);
  if (summary?.ledger.read) return <Flow summary={summary} />;
  if (summary?.status === 'running') return <Loading title="Reading the sample" />;
  return (
    <Empty icon={Inbox} title="No events to follow">
      {summary?.sample.error ?? 'Paste some logs, or open a file, to see where the rules send them.'}
    </Empty>
  );
}

/** Under the picture: the events that are picked in it. */
export function FlowEvents() {
  const hasPreview = useIde((state) => state.preview !== undefined);
  return (
    <section className="pane" aria-label="Picked events">
      {hasPreview && <TableView />}
    </section>
  );
}

function Flow({ summary }: { summary: PreviewSummary }) {
  const sample = useIde((state) => state.sample?.name ?? '');
  const query = useEventQuery();
  const frame = useRef<HTMLDivElement>(null);
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  const [top, setTop] = useState(0);
  const [hovered, setHovered] = useState<Picked>();
  const [focusedKey, setFocusedKey] = useState<string>();

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const resizing = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    resizing.observe(element);
    return () => resizing.disconnect();
  }, []);

  // The river takes the height that the rules' text leaves over.
  const riverWidth = Math.min(width * 0.16, Math.max(48, height - 44 - 24 * summary.routes.length));
  const layout = useMemo(() => layOut(summary.ledger.read, summary.routes, riverWidth), [summary, riverWidth]);
  const stops = useMemo(() => stopsOf(layout, summary, sample), [layout, summary, sample]);
  const targets = width - Math.min(240, width * 0.23);
  const columns = { labels: LEFT + riverWidth + 2 * BAR, bend: targets - width * 0.07, targets };
  const focused = stops.find(({ key }) => key === focusedKey) ?? stops[0];
  const isNear = (y: number): boolean => y > top - MARGIN && y < top + height + 2 * MARGIN;

  const standsFor = (pick: Picked) => ({
    onClick: () => ide().showEvents(isSamePick(pick, query) ? {} : pick),
    onPointerEnter: () => setHovered(pick),
    onPointerLeave: () => setHovered(undefined),
  });

  function onKeyDown(event: KeyboardEvent, stop: Stop): void {
    if (event.key === 'Escape') ide().showEvents({});
    const next = stopAfter(stops, stop, event.key);
    if (!next) return;
    event.preventDefault();
    flushSync(() => setFocusedKey(next.key));
    frame.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }

  return (
    <div
      ref={frame}
      className="scroll flow"
      role="toolbar"
      aria-label="Flow"
      aria-orientation="vertical"
      onPointerLeave={() => setHovered(undefined)}
      onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop - (currentTarget.scrollTop % MARGIN))}
    >
      {width > 0 && (
        <River
          layout={layout}
          isNear={isNear}
          columns={columns}
          tabs={summary.tabs}
          lit={hovered ?? query}
          standsFor={standsFor}
        />
      )}
      {stops
        .filter((stop) => stop === focused || isNear(stop.y))
        .map((stop) => (
          <button
            key={stop.key}
            type="button"
            className={`flow-label flow-${stop.column}`}
            style={
              stop.column === 'rules'
                ? { top: stop.y, left: columns.labels, width: columns.bend - columns.labels }
                : { top: stop.y, left: targets + BAR + 2, maxWidth: width - targets - 2 * BAR }
            }
            title={stop.title}
            aria-pressed={stop.key !== 'source' && isSamePick(stop.pick, query)}
            tabIndex={stop === focused ? 0 : -1}
            onFocus={() => setFocusedKey(stop.key)}
            onKeyDown={(event) => onKeyDown(event, stop)}
            {...standsFor(stop.pick)}
          >
            <span className="unseen">{stop.title}. </span>
            {stop.content}
          </button>
        ))}
    </div>
  );
}
