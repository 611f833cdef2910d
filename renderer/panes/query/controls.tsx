import { ChevronLeft, ChevronRight } from 'lucide-react';
import { QUERY_VIEWS } from '../../commands/query.ts';
import { formatCount } from '../../format.ts';
import type { QueryPage } from '../../store/query.ts';
import { IconButton } from '../../ui/Button.tsx';

/** As many as a service gives of a search at once. */
export const PAGE_ROWS = 100;

type View = QueryPage['view'];

export function ViewChoice({ view, onChange }: { view: View; onChange(view: View): void }) {
  return (
    <fieldset className="segments" aria-label="Show as">
      {QUERY_VIEWS.map(([id, title]) => (
        <button key={id} type="button" aria-pressed={id === view} onClick={() => onChange(id)}>
          {title}
        </button>
      ))}
    </fieldset>
  );
}

interface PagerProps {
  /** The rows on show, from 0; `last` is left out. */
  first: number;
  last: number;
  total: number | undefined;
  hasNext: boolean;
  onTurn(first: number): void;
}

export function Pager({ first, last, total, hasNext, onTurn }: PagerProps) {
  if (first === 0 && !hasNext) return null;
  return (
    <>
      <span className="count">
        {formatCount(first + 1)}–{formatCount(last)}
        {total !== undefined && ` of ${formatCount(total)}`}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        repeatable
        disabled={first === 0}
        onClick={() => onTurn(first - PAGE_ROWS)}
      />
      <IconButton icon={ChevronRight} label="Next page" repeatable disabled={!hasNext} onClick={() => onTurn(last)} />
    </>
  );
}
