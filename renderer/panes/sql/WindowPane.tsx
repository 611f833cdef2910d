import './sql.css';
import { CalendarX, CircleSlash, Radio, ScrollText, SearchX, Unplug } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { WindowRows } from '../../../engine/jobs/sql/sample-windows.ts';
import { chosenWindowOf, nextWindow, previousWindow, runWindow, stopWindow } from '../../commands/sql.ts';
import { formatCount, plural } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Empty, Failure, Loading } from '../../ui/Empty.tsx';
import { spellKeys } from '../../ui/Keys.tsx';
import { Chart } from '../query/charts/Chart.tsx';
import { PAGE_ROWS, Pager, ViewChoice } from '../query/controls.tsx';
import { RowsTable } from '../query/RowsTable.tsx';
import { formatRange } from '../query/time.ts';

/** What one instance of a Scheduled SQL job would write, for a window of the sample. */
export function WindowPane() {
  const shown = useIde((state) => state.shownWindow);
  const status = useIde((state) => state.windowRun.status);
  const isStale = useIde((state) => state.windowIsStale);
  return (
    <section className="pane sql-window" aria-label="Window" aria-busy={status === 'running'} data-stale={isStale}>
      <div className="pane-bar">
        <h2>Window</h2>
        {shown && <span className="clip code">{formatRange(shown.run.window)} UTC</span>}
        {shown && isStale && (
          <span className="badge" data-tone="warning" title="These rows are from an earlier query.">
            Stale
          </span>
        )}
        <span className="push" />
        {status === 'running' && (
          <Button className="sql-stop" look="quiet" icon={stopWindow.icon} onClick={stopWindow.run}>
            Stop
          </Button>
        )}
        {shown && status === 'stopped' && (
          <IconButton icon={runWindow.icon} label={runWindow.label} onClick={runWindow.run} />
        )}
      </div>
      {shown && shown.count > 1 && <WindowChoice count={shown.count} hasMore={shown.hasMore} />}
      {!shown ? (
        <NoWindow />
      ) : 'fault' in shown.result ? (
        <Failure title="This instance would fail">{shown.result.fault}</Failure>
      ) : (
        <Written result={shown.result} />
      )}
    </section>
  );
}

function WindowChoice({ count, hasMore }: { count: number; hasMore: boolean }) {
  const index = useIde(chosenWindowOf);
  const place = `${formatCount(index + 1)} of ${hasMore ? 'the first ' : ''}${formatCount(count)}`;
  return (
    <div className="pane-bar sql-choice">
      <Step command={previousWindow} />
      <input
        type="range"
        aria-label="Window of the sample"
        aria-valuetext={place}
        max={count - 1}
        value={index}
        onChange={(event) => ide().chooseWindow(event.target.valueAsNumber)}
      />
      <Step command={nextWindow} />
      <span className="faint count">{place} in the sample</span>
    </div>
  );
}

function Step({ command: { icon, label, keys, when, run } }: { command: typeof nextWindow }) {
  const isAble = useIde(when);
  return (
    <IconButton
      repeatable
      icon={icon}
      label={label}
      title={`${label} (${spellKeys(keys)})`}
      disabled={!isAble}
      onClick={run}
    />
  );
}

/** Within a window `__time__`, the first column, is often one value, which makes no axis. */
function forChart({ columns, rows }: WindowRows): Pick<WindowRows, 'columns' | 'rows'> {
  if (columns.length < 3 || rows.some(([time]) => time !== rows[0]?.[0])) return { columns, rows };
  return { columns: columns.slice(1), rows: rows.map((row) => row.slice(1)) };
}

function Written({ result }: { result: WindowRows }) {
  const view = useIde((state) => state.windowView);
  const { columns, rows, written, found } = result;
  const [turned, setTurned] = useState({ result, first: 0 });
  const first = turned.result === result ? turned.first : 0;
  const last = Math.min(first + PAGE_ROWS, rows.length);
  const chartTable = useMemo(() => forChart(result), [result]);
  if (written === 0) {
    return (
      <Empty icon={SearchX} title="This window writes nothing">
        The search finds {plural(found, 'event')} in it, and the SQL gives nothing to write.
      </Empty>
    );
  }
  return (
    <div className="query-results">
      <div className="pane-bar">
        <ViewChoice view={view} onChange={ide().showWindowAs} />
        <span className="clip faint count" role="status">
          {plural(written, 'row')} from {plural(found, 'event')}
          {written > rows.length && <span data-tone="warning">; the first {formatCount(rows.length)} are shown</span>}
        </span>
        <span className="push" />
        {view === 'table' && (
          <Pager
            first={first}
            last={last}
            total={rows.length}
            hasNext={last < rows.length}
            onTurn={(first) => setTurned({ result, first })}
          />
        )}
      </div>
      {view === 'table' ? (
        <RowsTable answer={{ columns, rows, isSql: true, offset: 0 }} from={first} to={last} />
      ) : (
        <Chart key={JSON.stringify(columns)} kind={view} table={chartTable} />
      )}
    </div>
  );
}

function NoWindow() {
  const sample = useIde((state) => state.sample);
  const facts = useIde((state) => state.sqlSample);
  const run = useIde((state) => state.windowRun);
  const connected = useIde((state) => state.connected);
  const again = <Button onClick={runWindow.run}>Run it again</Button>;
  if (!sample) {
    return (
      <Empty icon={ScrollText} title="No sample yet">
        Paste some logs anywhere, or drop a file on the window, to see what the job would write. Their __time__, in
        seconds, puts them in windows.
      </Empty>
    );
  }
  if (!connected) return <Empty icon={Unplug} title="Not connected to Sluice" />;
  if (sample.live) {
    return (
      <Empty icon={Radio} title="A window needs all of its events">
        Keep the tail as a sample, from its menu under Samples, or choose another sample.
      </Empty>
    );
  }
  if (run.status === 'failed') {
    return (
      <Failure title="The preview did not finish" action={again}>
        {run.message}
      </Failure>
    );
  }
  if (run.status === 'invalid')
    return <Failure title="The job has errors">Mend those under Problems, and the preview appears.</Failure>;
  if (run.status === 'stopped') return <Empty icon={CircleSlash} title="The preview was stopped" action={again} />;
  if (run.status !== 'done') return <Loading title={facts ? 'Running the query' : `Reading ${sample.name}`} />;
  return (
    <Empty icon={CalendarX} title="No window holds an event">
      {facts?.events ? "The sample's events fall between the job's windows, or were left out." : 'The sample is empty.'}
    </Empty>
  );
}
