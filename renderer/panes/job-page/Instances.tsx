import { ChevronDown, ChevronLeft, ChevronRight, ListFilter, RotateCcw } from 'lucide-react';
import type { InstanceFilter } from '../../../engine/publish/instance-filters.ts';
import type { Instance, SqlStatus } from '../../../engine/publish/types.ts';
import { formatCount, plural } from '../../format.ts';
import { ide } from '../../store/index.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { Card, Table } from '../publish/parts.tsx';
import { formatRange, formatTime } from '../query/time.ts';
import { FormDialog } from '../samples/FormDialog.tsx';

/** As many as a service gives at once. */
const PAGE = 100;
const TONES = { running: 'hint', retrying: 'warning', succeeded: 'success', failed: 'error' };
const FILTER_LABELS = new Map<InstanceFilter | undefined, string>([
  [undefined, 'All states'],
  ['failed', 'Failed'],
  ['late', 'Late'],
  ['retrying', 'Retrying'],
  ['running', 'Running'],
  ['succeeded', 'Succeeded'],
]);

const optional = (count: number | undefined): string => (count === undefined ? '–' : formatCount(count));
const titleOf = ({ window, scheduleTime }: Instance): string =>
  window ? formatRange(window) : formatTime(scheduleTime);

export function Instances({
  status: { instances, instanceCount, runs },
  offset,
  filter,
}: {
  status: SqlStatus;
  offset: number;
  filter: InstanceFilter | undefined;
}) {
  const turn = (by: number) => ide().refreshJobPage({ offset: offset + by });
  const filters = Array.from(FILTER_LABELS, ([choice, label]) => ({
    label,
    checked: choice === filter,
    run: () => ide().refreshJobPage({ filter: choice, offset: 0 }),
  }));
  const aside = (
    <>
      <Menu items={filters}>
        <Button look="quiet" icon={ListFilter} aria-label={`Filter: ${FILTER_LABELS.get(filter)}`}>
          {FILTER_LABELS.get(filter)} <ChevronDown />
        </Button>
      </Menu>
      <span className="faint count">{runs[0] && `Next run: ${formatTime(runs[0].startTime)} UTC`}</span>
      {(offset > 0 || instanceCount > PAGE) && (
        <>
          <span className="faint count push">
            {formatCount(offset + 1)}–{formatCount(offset + instances.length)} of {formatCount(instanceCount)}
          </span>
          <IconButton
            icon={ChevronLeft}
            label="Previous page"
            repeatable
            disabled={offset === 0}
            onClick={() => turn(-PAGE)}
          />
          <IconButton
            icon={ChevronRight}
            label="Next page"
            repeatable
            disabled={offset + PAGE >= instanceCount}
            onClick={() => turn(PAGE)}
          />
        </>
      )}
    </>
  );
  return (
    <Card title="Instances" aside={aside}>
      {instances.length === 0 ? (
        <p className="card-note">{filter ? `There is no ${filter} instance` : 'No instance has run'} in this period.</p>
      ) : (
        <Table headings={['Window (UTC)', 'State', 'Rows read', 'Rows written', '']}>
          {instances.map((instance) => (
            <Row key={instance.id} instance={instance} />
          ))}
        </Table>
      )}
    </Card>
  );
}

function Row({ instance }: { instance: Instance }) {
  const { id, state, attempts = 1, reruns = 0, late, dismissed, error, rowsRead, rowsWritten } = instance;
  const { retryInstance, openDialog, report } = ide();
  const retry = () =>
    state === 'failed' ? retryInstance(id).catch(report) : openDialog(() => <RetryDialog instance={instance} />);
  return (
    <tr className="count">
      <td>{titleOf(instance)}</td>
      <td className={error || late ? 'long' : undefined}>
        <span data-tone={late && state === 'succeeded' ? 'warning' : TONES[state]}>{state}</span>
        {attempts - reruns > 1 && <span className="faint">, {plural(attempts - reruns, 'attempt')}</span>}
        {reruns > 0 && !late && <span className="faint">, run again for late events</span>}
        {dismissed && <span className="faint">, dismissed</span>}
        {late && (
          <p>
            {plural(late.events, 'late event')}. {late.message}
          </p>
        )}
        {error && <p>{error}</p>}
      </td>
      <td>{optional(rowsRead)}</td>
      <td>{optional(rowsWritten)}</td>
      <td className="end">
        {(state === 'failed' || state === 'succeeded') && (
          <Button look="quiet" icon={RotateCcw} aria-label={`Retry ${titleOf(instance)}`} onClick={retry}>
            Retry
          </Button>
        )}
      </td>
    </tr>
  );
}

function RetryDialog({ instance }: { instance: Instance }) {
  const { late, rowsWritten } = instance;
  // Only a Sluice service tells `rowsWritten`, and only it replaces rows.
  const effect =
    rowsWritten === undefined
      ? 'The destination keeps its rows, so they will be there twice.'
      : 'The new rows replace the old. If those cannot be withdrawn, a changed result is reported and not written.';
  const forcedEffect = 'The new rows are written anyway, and whoever has the old ones will have both.';
  const isForced = late !== undefined && late.reason !== 'period' && late.reason !== 'moved';
  return (
    <FormDialog
      title="Run this window again?"
      intro={`${titleOf(instance)} has succeeded. ${isForced ? `${late.message} ${forcedEffect}` : effect}`}
      action="Run again"
      submit={() => ide().retryInstance(instance.id, isForced)}
    >
      {null}
    </FormDialog>
  );
}
