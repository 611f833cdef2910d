import { useEffect, useMemo, useRef, useState } from 'react';
import type { Page, PageRequest } from '../../../engine/preview/types.ts';
import { coalesce } from '../../coalesce.ts';
import { ide, studio, useIde } from '../../store/index.ts';
import { type EventQuery, resolveQuery } from '../../store/results.ts';
import { isFollowing, shownTabOf } from '../../store/selectors.ts';
import { useListedPage } from './FilterInput.tsx';

export interface Rows extends Page {
  readonly query: EventQuery;
  /** How many places its rows have moved in all, as a tail let go of those before them. */
  readonly moved: number;
}

/** Rows are asked for in whole blocks, with one to spare on each side, so that scrolling rarely waits. */
const BLOCK = 40;

/** As `getEventQuery`, but the same object until it changes. */
export function useEventQuery(): EventQuery {
  const query = useIde((state) => state.query);
  const tab = useIde((state) => shownTabOf(state)?.id);
  const filteredLine = useIde((state) => state.filteredLine);
  return useMemo(() => resolveQuery(query, tab, filteredLine), [query, tab, filteredLine]);
}

function anchorOf(rows: Rows | undefined): PageRequest['anchor'] {
  const last = rows?.rows.at(-1);
  return rows && last && { id: last.id, place: rows.offset + rows.rows.length - 1 };
}

/** The rows around those in sight. The old ones stay until the new ones come. */
export function useRows(query: EventQuery, first: number, count: number): Rows | undefined {
  const preview = useIde((state) => state.preview);
  const following = useIde(isFollowing);
  const [rows, setRows] = useState<Rows>();
  const offset = following ? 0 : Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
  const limit = following ? count + BLOCK / 2 : (Math.ceil(count / BLOCK) + 3) * BLOCK;
  const wanted = useRef<{ query: EventQuery; offset: number; limit: number; following: boolean }>(undefined);
  const shown = useRef(rows);
  useEffect(() => {
    shown.current = rows;
  });

  const [fetchRows] = useState(() =>
    coalesce(async () => {
      if (!wanted.current) return;
      const { query, offset, limit, following } = wanted.current;
      const isLive = ide().sample?.live !== undefined;
      const base = shown.current;
      const anchor = following ? 'end' : anchorOf(isLive && base?.query === query ? base : undefined);
      const summary = ide().preview?.summary;
      // A restart of the preview rejects this, and its next result asks again.
      const page = await studio.api.preview.page.query({ ...query, offset, limit, anchor }).catch(() => undefined);
      if (!page || wanted.current?.query !== query) return;
      const growing = summary?.status === 'running' || summary?.run !== page.run;
      setRows((old) => {
        const moved = (base?.moved ?? 0) + (following ? 0 : page.offset - offset);
        const fresh = { ...page, query, moved };
        if (old?.query !== query || (page.complete && !growing)) return fresh;
        if (isLive) return old.run === page.run && !page.complete ? fresh : old;
        // The new evaluation has not got as far as the old one. Shrinking the list would move the scroll bar.
        return page.total < offset + limit && page.total < old.total
          ? old
          : { ...fresh, total: Math.max(old.total, page.total) };
      });
      if (!page.complete) fetchRows();
    }),
  );

  useEffect(() => {
    if (!preview) return;
    wanted.current = { query, offset, limit, following };
    fetchRows();
    return () => {
      wanted.current = undefined;
    };
  }, [fetchRows, preview, query, offset, limit, following]);

  useEffect(() => {
    useListedPage.setState({ page: rows });
    return () => useListedPage.setState({ page: undefined });
  }, [rows]);

  return rows;
}
