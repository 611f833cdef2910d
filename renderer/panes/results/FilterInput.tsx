import { create } from 'zustand';
import type { Page } from '../../../engine/preview/types.ts';
import { FILTER_ID } from '../../commands/results.ts';
import { formatCount } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import { summaryOf } from '../../store/selectors.ts';

const SYNTAX_HELP = 'Text in any name or value, a /regex/, or an e_search query such as status >= 500 and method: GET';

/** The page that the event list shows, which the list sets. */
export const useListedPage = create<{ page: (Page & { query: { filter?: string } }) | undefined }>(() => ({
  page: undefined,
}));

function MatchCount({ filter }: { filter: string }) {
  const { page } = useListedPage();
  const isEvaluating = useIde((state) => summaryOf(state)?.status === 'running');
  if (!page?.filterStatus || page.query.filter !== filter) return null;
  const { total, complete, filterStatus } = page;
  const syntax = filterStatus.syntax === 'text' ? '' : `${filterStatus.syntax} `;
  return (
    <span className="faint count filter-count" role="status" title={filterStatus.error}>
      {formatCount(total)} {syntax}
      {total === 1 ? 'match' : 'matches'}
      {(!complete || isEvaluating) && ' so far'}
    </span>
  );
}

export function FilterInput() {
  const filter = useIde((state) => state.query.filter ?? '');
  const { narrowEvents } = ide();
  return (
    <>
      <input
        id={FILTER_ID}
        aria-label="Filter events"
        placeholder="Filter: text, /regex/ or field: value"
        title={SYNTAX_HELP}
        spellCheck={false}
        autoComplete="off"
        value={filter}
        onChange={(event) => narrowEvents({ filter: event.target.value })}
        onKeyDown={({ key, nativeEvent }) =>
          key === 'Escape' && !nativeEvent.isComposing && narrowEvents({ filter: '' })
        }
      />
      <MatchCount filter={filter} />
    </>
  );
}
