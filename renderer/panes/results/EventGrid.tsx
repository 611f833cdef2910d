// biome-ignore-all lint/a11y/useSemanticElements: a real table cannot hold only the rows in sight
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys for its rows
import { Inbox, Radio, SearchX } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';
import type { EventId, Row } from '../../../engine/preview/types.ts';
import { tabColour } from '../../design/colours.ts';
import { formatCount } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import { summaryOf, tabsOf } from '../../store/selectors.ts';
import { Empty, Failure, Loading } from '../../ui/Empty.tsx';
import { Swatch } from '../../ui/Swatch.tsx';
import { ReadingButton } from '../samples/ReadingStatus.tsx';
import { useFollowing } from '../samples/use-following.ts';
import { type Rows, useEventQuery, useRows } from './use-rows.ts';
import { ROW_HEIGHT, useScroll } from './use-scroll.ts';
import { useSelectionInSight } from './use-selection-in-sight.ts';

export interface Column {
  readonly id: string;
  readonly title: ReactNode;
  /** In characters. */
  readonly width: number;
  cell(row: Row): ReactNode;
}

const isSame = (a: EventId, b: EventId | undefined): boolean => a.input === b?.input && a.result === b.result;

/** The listed events. Only the rows in sight are drawn, and only those near them are fetched. */
export function EventGrid({ columnsOf }: { columnsOf(rows: Rows): readonly Column[] }) {
  const query = useEventQuery();
  const scroll = useScroll(ROW_HEIGHT);
  const rows = useRows(query, scroll.first, scroll.count);
  const tabs = useIde(tabsOf);
  const read = useIde((state) => (summaryOf(state)?.ledger.read ?? 0) + (summaryOf(state)?.sample.forgotten ?? 0));
  const isLive = useIde((state) => state.sample?.live !== undefined);
  const selected = useIde((state) => state.selected);
  /** The place of a row to select as soon as it has been fetched. */
  const [awaited, setAwaited] = useState<number>();
  const activeId = useId();
  const total = rows?.total ?? 0;
  const rowAt = (place: number): Row | undefined => rows?.rows[place - rows.offset];

  const { setTotal, scrollTo } = scroll;
  useLayoutEffect(() => setTotal(total), [setTotal, total]);
  const scrolledFor = useRef(query);
  useLayoutEffect(() => {
    if (scrolledFor.current !== query && !isLive) scrollTo(0);
    scrolledFor.current = query;
  }, [scrollTo, query, isLive]);
  const following = useFollowing(scroll, rows);

  const toSelect = rows?.query === query ? rowAt(awaited ?? (selected || isLive ? -1 : scroll.first)) : undefined;
  useEffect(() => {
    if (!toSelect) return;
    ide().selectEvent(toSelect.id);
    setAwaited(undefined);
  }, [toSelect]);

  const found = rows?.rows.findIndex(({ id }) => isSame(id, selected)) ?? -1;
  const active = rows && found >= 0 ? rows.offset + found : undefined;
  const isInSight = active !== undefined && active >= scroll.first && active < scroll.first + scroll.count;
  useSelectionInSight(scroll, rows?.query === query && rows.complete ? query : undefined, isInSight);

  if (!rows) return <div className="scroll" />;
  if (total === 0) return <NoRows rows={rows} />;

  function onKeyDown(event: KeyboardEvent): void {
    const page = scroll.count - 2;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: total,
      Home: -total,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const place = Math.max(0, Math.min(total - 1, (awaited ?? active ?? scroll.first - 1) + step));
    scroll.reveal(place);
    setAwaited(place);
  }

  const columns = columnsOf(rows);
  const widths = columns.map(({ width }) => `calc(${width}ch + 17px)`);
  const gridTemplateColumns = [`calc(${formatCount(read).length}ch + 38px)`, ...widths, '1fr'].join(' ');
  const places = Array.from({ length: Math.min(scroll.count, total - scroll.first) }, (_, at) => scroll.first + at);
  return (
    <div
      ref={scroll.attach}
      className="scroll grid code"
      role="grid"
      tabIndex={0}
      aria-label="Events"
      aria-rowcount={total + 1}
      aria-activedescendant={isInSight ? activeId : undefined}
      onKeyDown={onKeyDown}
      {...following}
    >
      <div className="grid-row grid-head" role="row" aria-rowindex={1} style={{ gridTemplateColumns }}>
        <span role="columnheader" className="grid-number" title="The event's place in the sample">
          #
        </span>
        {columns.map(({ id, title }) => (
          <span key={id} role="columnheader">
            {title}
          </span>
        ))}
      </div>
      <div className="grid-body" style={{ height: scroll.contentHeight, paddingTop: scroll.firstAt }}>
        {places.map((place) => {
          const row = rowAt(place);
          if (!row) return <div key={place} className="grid-row" />;
          return (
            <div
              key={place}
              id={place === active ? activeId : undefined}
              className="grid-row"
              role="row"
              aria-rowindex={place + 2}
              aria-selected={place === active}
              style={{ gridTemplateColumns }}
              onClick={() => ide().selectEvent(row.id)}
            >
              <span role="rowheader" className="grid-number" title={tabs.find(({ id }) => id === row.tab)?.name}>
                <Swatch colour={tabColour(tabs, row.tab)} />
                {formatCount(row.id.input + 1)}
              </span>
              {columns.map(({ id, cell }) => (
                <span key={id} role="gridcell">
                  {cell(row)}
                </span>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function NoRows({ rows: { query, complete, run, filterStatus } }: { rows: Rows }) {
  const summary = useIde(summaryOf);
  const tab = summary?.tabs.find(({ id }) => id === query.tab);
  if (!complete || summary?.status === 'running' || summary?.run !== run) return <Loading title="Looking for events" />;
  if (summary?.ledger.read === 0) {
    const { error, complete, notices } = summary.sample;
    if (error) {
      return (
        <Failure title="The sample cannot be read" action={<ReadingButton />}>
          {error}
        </Failure>
      );
    }
    if (!complete) {
      return (
        <Empty icon={Radio} title="Waiting for events">
          {notices[0]?.message}
        </Empty>
      );
    }
    return <Empty icon={Inbox} title="The sample holds no events" />;
  }
  if (query.filter || query.line || query.field || query.route)
    return (
      <Empty icon={SearchX} title="No event matches the filter">
        {filterStatus?.error}
      </Empty>
    );
  const titles: Record<string, string> = { dropped: 'No event was dropped', failed: 'No event failed' };
  return <Empty icon={Inbox} title={titles[tab?.kind ?? ''] ?? `No event goes to ${tab?.name ?? 'any target'}`} />;
}
