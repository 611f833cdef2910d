import type { MatrixCell, Matrix as MatrixData } from '../../../engine/preview/diff/types.ts';
import { formatCount, plural } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import { RouteName } from './RouteName.tsx';

/** Targets can come from data. The groups give every move. */
const MOST_ROUTES = 12;

export function Matrix({ matrix: { columns, rows } }: { matrix: MatrixData }) {
  if (Math.max(columns.length, rows.length) > MOST_ROUTES) return null;
  return (
    <div className="matrix-frame">
      <table className="matrix" aria-label="Events by old and new target">
        <thead>
          <tr>
            <th className="faint">From ↓ to →</th>
            {columns.map((route, at) => (
              <th key={at} scope="col">
                <RouteName route={route} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ from, cells }, row) => (
            <tr key={row}>
              <th scope="row">
                <RouteName route={from} />
              </th>
              {cells.map((cell, at) => (
                <td key={at} className="count">
                  {cell && <Cell {...cell} />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Cell({ id, from, to, count, changed, moved }: MatrixCell) {
  const opened = useIde((state) => state.openedChange?.id === id);
  if (!changed) return <span className="faint">{formatCount(count)}</span>;
  const label = moved
    ? `${plural(count, 'event')} from ${from.name} to ${to.name}`
    : `${plural(count, 'event')} still in ${to.name}, ${formatCount(changed)} changed`;
  return (
    <button
      type="button"
      className={moved ? 'moved' : undefined}
      title={label}
      aria-pressed={opened}
      onClick={() => ide().openChange(opened ? undefined : id)}
    >
      <span className="unseen">{label}. </span>
      {moved ? '→ ' : ''}
      {formatCount(count)}
      {!moved && <small>{changed === count ? 'all' : formatCount(changed)} changed</small>}
    </button>
  );
}
