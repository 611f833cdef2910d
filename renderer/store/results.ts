import type { EventDetail, EventId, PageRequest, ResultIdentity } from '../../engine/preview/types.ts';
import { coalesce } from '../coalesce.ts';
import type { IdeState } from './index.ts';
import { mapLine } from './line-filter.ts';
import { shownTabOf } from './selectors.ts';
import type { SliceTools } from './slice.ts';

/** Which events are listed. */
export type EventQuery = Omit<PageRequest, 'offset' | 'limit' | 'anchor'>;

export interface ResultsSlice {
  query: EventQuery;
  /** The rules in which `query.line` counts its line. */
  lineFilterRules: string;
  /** Where that line is in the preview's rules; 0 once it has been removed. */
  filteredLine: number;
  /** The id of the view that draws them. */
  view: string;
  selected: EventId | undefined;
  /** Follows `selected`, and each new result. */
  detail: EventDetail | undefined;
  /** Lists these events and no others. */
  showEvents(query: EventQuery): void;
  narrowEvents(change: EventQuery): void;
  showView(id: string): void;
  selectEvent(id: EventId): void;
}

/** The query as the present preview takes it: without a tab that an edit has taken away, and with its line where it now is. */
export const getEventQuery = (state: IdeState): EventQuery =>
  resolveQuery(state.query, shownTabOf(state)?.id, state.filteredLine);

export function resolveQuery(query: EventQuery, tab: string | undefined, line: number): EventQuery {
  return { ...query, tab, line: query.line && { ...query.line, line } };
}

export function createResultsSlice({ set, get, watch, studio: { api } }: SliceTools<ResultsSlice>): ResultsSlice {
  /** What the user selected. It outlasts edits that give the result another index, or that fail its event for a while. */
  let anchor: { readonly id: EventId; readonly identity: ResultIdentity } | undefined;

  const fetchDetail = coalesce(async () => {
    const { selected, preview, sample } = get();
    if (!selected || !preview) return set({ detail: undefined });
    const identity = anchor?.id === selected ? anchor.identity : undefined;
    // A restart of the preview rejects this, and its next result asks again.
    const detail = await api.preview.detail.query({ ...selected, identity }).catch(() => undefined);
    if (!detail || get().sample !== sample) return;
    if (get().selected !== selected) return set({ detail });
    const id = detail.after.id.result === selected.result ? selected : detail.after.id;
    anchor = { id, identity: identity ?? detail.identity };
    set({ detail, selected: id });
  });

  function followFilteredLine(): void {
    const { query, lineFilterRules, preview } = get();
    if (query.line && preview) set({ filteredLine: mapLine(lineFilterRules, preview.rules, query.line.line) ?? 0 });
  }

  watch(({ preview }) => [preview?.rules], followFilteredLine);
  watch(({ selected, preview }) => [selected, preview], fetchDetail);
  watch(
    ({ job, sample }) => [job?.id, sample],
    () => set({ query: {}, selected: undefined, detail: undefined }),
  );

  return {
    query: {},
    lineFilterRules: '',
    filteredLine: 0,
    view: 'table',
    selected: undefined,
    detail: undefined,
    showEvents(query) {
      const { line } = query;
      const isNewLine = line && line !== get().query.line;
      set({
        query,
        selected: undefined,
        ...(isNewLine && { lineFilterRules: get().preview?.rules ?? '', filteredLine: line.line }),
      });
    },
    narrowEvents: (change) => get().showEvents({ ...get().query, ...change }),
    showView: (view) => set({ view }),
    selectEvent: (selected) => set({ selected }),
  };
}
